"""Divide the images, and measure how much of the test part is already known from training."""

import numpy as np
import pandas as pd

from stages import files, params
from tictac.core.seeds import derive_seed
from tictac.core.tensor_file import read_arrays
from tictac.dataset.split_file import NO_PART, PARTS
from tictac.dataset.splits import TRAIN, SplitSettings, seen_in_training, split_images
from tictac.game.board import board_keys, to_text
from tictac.game.examples import Examples
from tictac.game.symmetry import symmetry_classes


def main() -> None:
    settings, seed = params.read("split", SplitSettings), derive_seed(params.read("seed", int), "split")
    examples, (drawing, _) = Examples.load(files.IMAGES), read_arrays(files.DRAWING, "drawing")
    parts = split_images(examples, drawing["held_out"], settings, seed)
    names = np.take([*PARTS, NO_PART], parts)
    rows = {"image": np.arange(len(examples)), "board": to_text(examples.boards), "part": names}
    files.write_table(files.SPLIT, pd.DataFrame(rows))
    metrics = {
        **dict(zip(PARTS, np.bincount(parts)[: len(PARTS)].tolist(), strict=True)),
        "train_positions": len(np.unique(board_keys(examples.boards[parts == TRAIN]))),
        "test_position_seen": seen_in_training(board_keys(examples.boards), parts),
        "test_position_or_mirror_seen": seen_in_training(symmetry_classes(examples.game, examples.boards), parts),
    }
    files.write_metrics("split", {"split": metrics})


if __name__ == "__main__":
    main()
