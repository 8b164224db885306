import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tictac.api import InputError, judge
from tictac.app.judging.board_lines import boards_in
from tictac.examiner.drawing import draw_board, draw_grid
from tictac.game.game import CLASSIC
from tictac.game.notation import parse_board, parse_size


def rows_of(cells, cols=3):
    return [cells[start : start + cols] for start in range(0, len(cells), cols)]


def spaces(board):
    return rows_of(board.replace(".", " "))


def signs(board):
    return [{"X": 1, "O": -1, ".": 0}[mark] for mark in board]


def numbered(board, numbers):
    return draw_grid([number if mark == "." else mark for mark, number in zip(board, numbers, strict=True)], 3)


DRAWN = {
    "our own": lambda board: draw_board(board, parse_size("3x3")),
    "numbered from 1": lambda board: numbered(board, "123456789"),
    "numbered as a keypad": lambda board: numbered(board, "789456123"),
    "blank cells": lambda board: numbered(board, " " * 9),
    "trailing spaces": lambda board: "\n---+---+---\n".join(f" {' | '.join(row)} " for row in spaces(board)),
    "bars alone": lambda board: "\n".join(f" {' | '.join(row)} " for row in spaces(board)),
    "wide cells": lambda board: "\n".join(f" {'  '.join(row)} " for row in rows_of(board)),
    "a frame and rules": lambda board: (
        (rule := "+---+---+---+") + "".join(f"\n| {' | '.join(row)} |\n{rule}" for row in spaces(board))
    ),
    "tight rules": lambda board: "\n-+-+-\n".join(map("|".join, spaces(board))),
    "short rules": lambda board: "\n---\n".join(map("|".join, spaces(board))),
    "rules of nine dashes": lambda board: "\n---------\n".join(map(" | ".join, spaces(board))),
    "boxes": lambda board: (
        "┌───┬───┬───┐\n"
        + "\n├───┼───┼───┤\n".join(f"│ {' │ '.join(row)} │" for row in spaces(board))
        + "\n└───┴───┴───┘"
    ),
    "a frame": lambda board: "---------\n" + "".join(f"| {' '.join(row)} |\n" for row in spaces(board)) + "---------",
    "rows with spaces": lambda board: "\n".join(spaces(board)),
    "numpy": lambda board: str(np.reshape(signs(board), (3, 3))),
    "numpy's floats": lambda board: repr(np.reshape(signs(board), (3, 3)).astype(np.float32)),
    "indented JSON": lambda board: json.dumps(rows_of(list(board.replace(".", " "))), indent=2),
}
ONE_LINE = {
    "UCI": lambda board: ",".join(board.lower().replace(".", "b")),
    "UCI with its class": lambda board: ",".join(board.lower().replace(".", "b")) + ",positive",
    "any last column": lambda board: ",".join(board.lower().replace(".", "b")) + ",x_gagné",
    "E for empty": lambda board: json.dumps(list(board.replace(".", "E"))),
    "dashes": lambda board: board.replace(".", "-"),
    "bars": lambda board: "|".join(rows_of(board.replace(".", "_"))),
    "a sheet's empty columns": lambda board: ",".join(board) + "," * 16_375,
    "quoted fields": lambda board: ",".join(f'"{mark}"' for mark in [*board.replace(".", "b"), "negative"]),
    "empty fields": lambda board: ";".join(mark.strip(".") for mark in board),
    "nine characters": lambda board: board.replace(".", " "),
    "slashes": lambda board: "/".join(spaces(board)),
    "a list of rows": lambda board: json.dumps(spaces(board)),
    "nulls": lambda board: json.dumps([mark.strip(".") or None for mark in board]),
    "nested letters": lambda board: str(rows_of([mark.strip(".") for mark in board])),
    "tuples": lambda board: str(tuple(map(tuple, rows_of(signs(board))))),
    "signs": lambda board: ",".join(map(str, signs(board))),
}
NEED_NO_GAP = {"our own", "trailing spaces", "bars alone", "a frame and rules", *ONE_LINE} - {"nine characters"}
# As many marks of each side as a game can have.
BOARDS = st.tuples(st.permutations(range(9)), st.integers(0, 9)).map(
    lambda game: "".join("XO"[turn % 2] if turn < game[1] else "." for turn in game[0])
)


@pytest.mark.parametrize("layout", DRAWN | ONE_LINE)
@given(board=BOARDS)
def test_every_layout_gives_the_clean_board_alone_and_on_standard_input(layout, board):
    text = (DRAWN | ONE_LINE)[layout](board)
    assert parse_board(text) == parse_board(text.replace("\n", "\r\n") + "\r\n") == board
    for stream in (f"My boards\n\n{text}\n\n{text}\n", f"{text}\n{text}")[: 1 + (layout in NEED_NO_GAP)]:
        assert on_standard_input(stream) == [board] * 2 * (text != ";" * 8)  # which is a sheet's empty row


def test_three_boards_with_bars_are_no_drawing():
    assert on_standard_input("x__|___|___\nx__|_o_|___\nx__|_o_|__x") == ["X........", "X...O....", "X...O...X"]
    assert on_standard_input("_X_|_O_|___\n___|_X_|___\n   |   | O ") == ["XO..X...O"]


def on_standard_input(text, digits=None):
    return [parse_board(found, digits=digits) for _, found in boards_in(text.splitlines(True), CLASSIC, digits)]


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("columns", [None, list("abcdefghi"), [f"x{cell}" for cell in range(9)]])
@pytest.mark.parametrize("numbers", [(1, -1, 0), (1, 0, -1), (2, 1, 0)])
@given(boards=st.lists(BOARDS, min_size=1, max_size=3))
def test_a_table_of_boards_from_pandas(boards, numbers, columns, index):
    code = dict(zip("XO.", numbers, strict=True))
    text = pd.DataFrame([[code[mark] for mark in board] for board in boards], columns=columns).to_csv(index=index)
    assert on_standard_input(text, ",".join(f"{number}={mark}" for mark, number in code.items())) == boards


@pytest.mark.parametrize(
    "text", [" X | O | X ", " X | O | X \n---------\n   | Q |   \n---------\n   |   |   ", "x," * 16_384, "xo./.x./..p"]
)
def test_a_part_of_a_drawing_is_no_board_and_nothing_is_dropped(text):
    (found,) = boards_in(text.splitlines(), CLASSIC, None)
    with pytest.raises(InputError):
        parse_board(found[1])


@pytest.mark.parametrize(
    "board",
    [
        ["X O", " X ", "  O"],
        [["X", None, "O"], [None, "X", None], [None, None, "O"]],
        ["X", 0, "O", 0, "X", 0, 0, 0, "O"],
        np.array([[1, 0, -1], [0, 1, 0], [0, 0, -1]]),
        "X O\n X\n  O",
        "X   O\n  X  \n    O",
        "X1O3X567O",
    ],
)
def test_lists_arrays_and_trimmed_rows(board):
    assert judge(board).board == "X.O.X...O"


@pytest.mark.parametrize("text", ["102010002", "[1, 0, 2, 0, 1, 0, 0, 0, 2]", "1,1,0,0,0,0,0,0,0"])
def test_0_1_and_2_are_not_guessed_at(text):
    with pytest.raises(InputError, match="0, 1 and 2.*--digits .XO"):
        judge(text)


def test_digits_settles_them():
    assert [judge("102010002", digits=digits).board for digits in (".XO", "-ox")] == ["X.O.X...O", "O.X.O...X"]
    with pytest.raises(InputError, match="should be X, O and . in the order"):
        judge("102010002", digits="XXO")


@pytest.mark.parametrize(
    "text", ["X0X......", "X0X0X0XXX", "X5O3X567O", "xo\n.x.\n..o", "[[1, -1], [0, 0, 0, 0], [0, 0, 0]]"]
)
def test_a_slip_is_not_read_as_some_other_board(text):
    with pytest.raises(InputError):
        judge(text)


def test_larger_boards():
    board = "XO...X....O....."
    assert parse_board(draw_board(board, parse_size("4x4")), parse_size("4X4")) == board
    with pytest.raises(InputError, match="--board 4x4x3"):
        judge(board)
    for text, message in (("21x5x4", "less than or equal to 20"), ("3x3x4", "longer side"), ("big", "such as 4x4x3")):
        with pytest.raises(InputError, match=message):
            parse_size(text)


@given(st.text("xo0129-1.b_ |/,;[]()'\"\n+"))
def test_any_text_is_a_board_or_refused(text):
    try:
        board = parse_board(text)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert len(board) == 9 and set(board) <= set("XO.")
