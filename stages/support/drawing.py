"""How the images of the data set were drawn."""

from stages import files, params
from tictac.core.seeds import derive_seed
from tictac.core.tensor_file import read_arrays
from tictac.dataset.glyphs import Glyphs
from tictac.dataset.images import RenderSettings
from tictac.dataset.redraw import TrainingImages
from tictac.dataset.render import Heatmap


def training_images() -> TrainingImages:
    pools, _ = read_arrays(files.DRAWING, "drawing")
    glyphs, seed = Glyphs(*(pools[name] for name in Glyphs._fields)), derive_seed(params.read("seed", int), "render")
    return TrainingImages(glyphs, params.read("heatmap", Heatmap), params.read("render", RenderSettings), seed)
