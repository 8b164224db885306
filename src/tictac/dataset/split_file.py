"""Reading data/split.csv, which says for each image which part it is in."""

from pathlib import Path

import numpy as np

from tictac.core.csv_tables import read_csv
from tictac.core.errors import DamagedFileError

PARTS = ("train", "validation", "test")
NO_PART = "unused"  # a training image that `split.train_positions` or `split.train_images` leaves out


def read_parts(path: Path, images: int) -> np.ndarray:
    """The name of the part of each of that many images."""
    table = read_csv(path)
    if "part" not in table or len(table) != images or set(table["part"]) - {NO_PART} != set(PARTS):
        raise DamagedFileError(
            f"{path}: should put each of the {images:,} images in train, validation or test, with some in each, "
            f"and has {len(table):,} rows; dvc repro makes it again"
        )
    return table["part"].to_numpy(str)
