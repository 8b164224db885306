"""A user's folder of labelled pictures, as test images."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from tictac.core.errors import InputError
from tictac.core.paths import SHIPPED
from tictac.core.pictures import open_picture
from tictac.dataset.labels_file import files_of_labelled_folder, match_rows, read_labels
from tictac.game.board import from_text
from tictac.game.examples import NO_RESULT, Examples
from tictac.game.game import Game
from tictac.game.layout import image_size
from tictac.photo.reader import ENOUGH_PIXELS, PhotoReader
from tictac.photo.thumbnail import as_data_set_image
from tictac.solver.judgement import judge_by_the_rules


class PictureFolder(NamedTuple):
    examples: Examples
    pictures: pd.DataFrame  # a row for each: its `file`, its `board`, and why it is `left_out`, if it is


class _LeftOutError(Exception):
    """The picture is sound, but no network can be scored on it."""


def read_picture_folder(folder: Path, game: Game, label_all: Callable[[np.ndarray], np.ndarray]) -> PictureFolder:
    """`label_all` gives each board its label, or NO_RESULT."""
    rows, images, boards, labels = [], [], [], []
    for file, board in _boards_by_file(folder, game).items():
        rows.append({"file": file.relative_to(folder).as_posix(), "board": board or "none", "left_out": ""})
        try:
            position = _position(board, game)
            (label,) = label_all(position)
            if label == NO_RESULT:
                raise _LeftOutError("the search leaves its result unknown")
            images.append(_image(file, game))
        except _LeftOutError as reason:
            rows[-1]["left_out"] = str(reason)
        else:
            boards.append(position[0])
            labels.append(label)
    if not images:
        example = f"; for {rows[0]['file']}, {rows[0]['left_out']}" if rows else ""
        raise InputError(f'test_images.folder = "{folder}": none of its pictures can be scored{example}')
    return PictureFolder(
        Examples(game, np.array(images), np.array(boards), np.array(labels, np.uint8)), pd.DataFrame(rows)
    )


def _boards_by_file(folder: Path, game: Game) -> dict[Path, str | None]:
    """None where the table says that there is no board, and an empty text where it says nothing."""
    files = [folder / file for file in files_of_labelled_folder(folder)]
    table = next((file for file in files if file.suffix.lower() == ".csv"), None)
    if not table:
        raise InputError(f'test_images.folder = "{folder}": should be a folder of pictures with a labels.csv')
    pictures, boards = [str(file) for file in files if file != table], read_labels(table, game)
    row_of_picture = match_rows(pictures, boards, table)
    missing = sorted(set(boards) - set(row_of_picture.values()))
    if missing:
        raise InputError(f"{table}: names {missing[0]}, which is no picture in {folder}")
    return {Path(file): boards[row_of_picture[file]] if file in row_of_picture else "" for file in pictures}


def _position(board: str | None, game: Game) -> np.ndarray:
    if not board:
        raise _LeftOutError("it shows no board" if board is None else "labels.csv does not name it")
    ruled = judge_by_the_rules(board, "X", game)
    if ruled.problem:
        raise _LeftOutError("no game leads to its board")
    if ruled.first == "O":
        raise _LeftOutError("O began, and the networks know only games that X began")
    return from_text(board)


def _image(file: Path, game: Game) -> np.ndarray:
    """A picture of the data set's size is taken as it is. Any other is a photo."""
    picture, (height, width) = open_picture(file, str(file), ENOUGH_PIXELS), image_size(game)
    if picture.size == (width, height):
        return np.asarray(picture.convert("L"))
    if (game.rows, game.cols) != (3, 3):
        raise InputError(f"{file}: should be {width}×{height} pixels, since only 3×3 boards can be found in photos")
    pixels = np.asarray(picture)
    crossings = _photo_reader().read(pixels).crossings  # only its place: what the cells hold is for the networks
    if crossings is None:
        raise _LeftOutError("no board was found in it")
    return as_data_set_image(pixels, crossings)


@cache
def _photo_reader() -> PhotoReader:
    return PhotoReader.load(SHIPPED)
