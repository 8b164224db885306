"""The parts of the data set."""

import numpy as np

from stages import files
from tictac.core.csv_tables import read_csv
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
