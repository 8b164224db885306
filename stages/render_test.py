"""Make the test images: those of the split, the same positions drawn otherwise, or the user's own pictures."""

from pathlib import Path

import numpy as np
import pandas as pd

from stages import files, params
from stages.support.drawing import training_images
from stages.support.parts import is_in_training, read_part
from tictac.dataset.labels import LabelSettings, PositionSettings
from tictac.dataset.redraw import RedrawSettings, redraw
from tictac.game.board import board_keys
from tictac.game.examples import Examples

SEEN_POSITIONS = 1000


def from_folder(folder: str) -> tuple[Examples, pd.DataFrame]:
    from tictac.dataset.picture_folder import read_picture_folder  # torch takes seconds to import
    from tictac.dataset.proved_labels import labeller

    game = read_part("test").game
    label_all = labeller(game, params.read("label", LabelSettings), params.read("positions", PositionSettings))
    test, pictures = read_picture_folder(Path(folder.replace("\\", "/")).expanduser(), game, label_all)
    for reason, rows in pictures[pictures["left_out"] != ""].groupby("left_out"):
        print(f"Left out {len(rows)} of the {len(pictures)} pictures: {reason}. {files.TEST_PICTURES} names them.")
    return test, pictures


def some_training_positions() -> Examples:
    train = read_part("train")
    _, rows = np.unique(board_keys(train.boards), return_index=True)
    return train[np.sort(np.random.default_rng(0).permutation(rows)[:SEEN_POSITIONS])]


def main() -> None:
    wanted = params.read("test_images", RedrawSettings)
    if wanted.folder:
        test, pictures = from_folder(wanted.folder)
        seen = test[is_in_training(test)]
    else:
        test, pictures = read_part("test"), pd.DataFrame(columns=["file", "board", "left_out"])
        if wanted.changes():
            test = redraw(test, training_images(), wanted)
        seen = redraw(some_training_positions(), training_images(), wanted)
    test.save(files.TEST_IMAGES)
    seen.save(files.SEEN_IMAGES)
    files.write_table(files.TEST_PICTURES, pictures)


if __name__ == "__main__":
    main()
