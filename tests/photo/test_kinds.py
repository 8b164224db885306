"""The shipped reader on the harder kinds of board, and on what only looks like one."""

import numpy as np
import pytest
from PIL import ImageDraw, ImageFont

from tests.photo.pictures import (
    BOARD,
    buttons,
    drawing,
    hash_tag,
    hasty_marks,
    pattern_lock,
    taped_grid,
    terminal,
    uneven_drawing,
    wooden_game,
)
from tictac.core.paths import SHIPPED
from tictac.photo.reader import PhotoReader

RULED = " {} | {} | {}\n---+---+---\n {} | {} | {}\n---+---+---\n {} | {} | {}"
UNDERLINED = "_{}_|_{}_|_{}_\n_{}_|_{}_|_{}_\n {} | {} | {}"
SPACED = BOARD.replace(".", " ")
BOARDS = {
    "ruled": terminal(RULED.format(*SPACED)),
    "underlined": terminal(UNDERLINED.format(*BOARD.replace(".", "_"))),
    "numbered, among text": terminal("Your move: 5\n" + RULED.format(*"XO34X6O89") + "\nThinking..."),
    "buttons": buttons(BOARD),
    "tiny marks": buttons(BOARD, points=20),
    "numbered buttons": buttons("XO34X6O89"),
    "pieces": wooden_game(),
    "taped": taped_grid(),
    "hasty": hasty_marks(),
}
LOOKALIKES = {
    "keypad": buttons("123456789*0#"),
    "sliding puzzle": buttons("725.46831"),
    "typed sliding puzzle": terminal(RULED.format(*"725046831")),
    "letters": buttons("TEXAORMSN"),
    "cube": buttons("." * 9, colours=["red", "white", "blue", "green", "orange", "yellow", "blue", "red", "white"]),
    "pattern lock": pattern_lock(),
    "hash tag": hash_tag(),
}


@pytest.fixture(scope="module")
def read():
    reader = PhotoReader.load(SHIPPED)
    return lambda picture: reader.read(np.asarray(picture))


@pytest.mark.parametrize("name", BOARDS)
def test_a_board_is_read(read, name):
    assert read(BOARDS[name]).board == BOARD


@pytest.mark.parametrize("name", LOOKALIKES)
def test_a_lookalike_is_refused(read, name):
    assert read(LOOKALIKES[name]).board is None


def test_a_terminal_before_the_first_move_shows_an_empty_board(read):
    assert read(terminal(RULED.format(*"123456789"))).board == "." * 9


def test_every_move_of_a_transcript_is_found(read):
    game = ["....X....", "O...X....", "O...X...X"]
    text = "\n\nNext move:\n".join(RULED.format(*board.replace(".", " ")) for board in game)
    assert [each.board for each in read(terminal(text)).boards] == game


def test_something_else_in_a_cell_is_no_mark_and_is_doubtful(read):
    picture = drawing()
    ImageDraw.Draw(picture).text((600, 500), "B", "black", ImageFont.load_default(110), "mm")
    reading = read(picture)
    assert (reading.board, reading.doubtful_cells, reading.sure) == (BOARD, (8,), False)


def test_a_narrow_middle_row_and_column(read):
    drawings = [uneven_drawing(seed) for seed in range(40)]
    assert np.mean([read(picture).board == board for picture, board in drawings]) >= 0.95
