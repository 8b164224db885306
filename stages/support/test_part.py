"""The test part of the data set, and how its images were drawn."""

import numpy as np

from stages import files, params
from tictac.core.csv_tables import read_csv
from tictac.core.seeds import derive_seed
from tictac.core.tensor_file import read_arrays
from tictac.dataset.glyphs import Glyphs
from tictac.dataset.images import RenderSettings
from tictac.dataset.redraw import TrainingImages
from tictac.dataset.render import Heatmap
from tictac.dataset.split_file import read_parts
from tictac.game.board import from_text
from tictac.game.examples import Examples
from tictac.game.symmetry import symmetry_classes


def read_part(name: str) -> Examples:
    examples = Examples.load(files.IMAGES)
    return examples[read_parts(files.SPLIT, len(examples)) == name]


def is_in_training(examples: Examples) -> np.ndarray:
    """Whether each one's position, or a mirror image of it, is."""
    split = read_csv(files.SPLIT)
    trained_on = from_text(*split.loc[split["part"] == "train", "board"].unique())
    return np.isin(symmetry_classes(examples.game, examples.boards), symmetry_classes(examples.game, trained_on))


def training_images() -> TrainingImages:
    pools, _ = read_arrays(files.DRAWING, "drawing")
    glyphs, seed = Glyphs(*(pools[name] for name in Glyphs._fields)), derive_seed(params.read("seed", int), "render")
    return TrainingImages(glyphs, params.read("heatmap", Heatmap), params.read("render", RenderSettings), seed)
