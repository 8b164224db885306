"""The data that params.yaml describes, made in memory."""

from pathlib import Path

from stages import params
from tictac.core.seeds import derive_seed
from tictac.dataset.glyphs import load_glyphs
from tictac.dataset.images import RenderSettings, draw_data_set
from tictac.dataset.labels import LabelSettings, PositionSettings, label_positions
from tictac.dataset.render import Heatmap
from tictac.game.game import CLASSIC
from tictac.game.positions import enumerate_positions

HEATMAP, SETTINGS = params.read("heatmap", Heatmap), params.read("render", RenderSettings)
GLYPHS = load_glyphs(Path(SETTINGS.glyphs), CLASSIC)
_LABELS = label_positions(
    enumerate_positions(CLASSIC), params.read("label", LabelSettings), params.read("positions", PositionSettings)
)
EXAMPLES = draw_data_set(_LABELS, GLYPHS, HEATMAP, SETTINGS, derive_seed(params.read("seed", int), "render")).main
