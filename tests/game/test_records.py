"""Games and diagrams as people write them."""

import json

import pytest

from tests.support import tictac
from tictac import api
from tictac.examiner.drawing import draw_board
from tictac.game.board import X, to_text
from tictac.game.game import QUBIC, Game
from tictac.game.notation import parse_board
from tictac.game.records import Record, as_sgf, parse_position, parse_record

WIDE = Game.on_grid(5, 7, 5)
MOVES = (15, 1, 16, 8, 17, 34, 18)
BOARD = str(to_text(Record(WIDE, MOVES).boards()[-1]))
ROWS = [BOARD[start : start + 7] for start in range(0, 35, 7)]
RECORDS = {
    "coordinates": "b3 b1 c3 b2 d3 g5 e3",
    "capitals and commas": "B3,B1,C3,B2,D3,G5,E3,",
    "run together": "b3b1c3b2d3g5e3",
    "numbered": "1. b3 b1\n2. c3 b2\n3. d3 g5\n4. e3\n",
    "a line each": "b3\r\nb1\r\nc3\r\n\r\nb2\r\nd3\r\ng5\r\ne3\r\n",
    "cells": "[15, 1, 16, 8, 17, 34, 18]",
    "psq": "Piskvorky 7x5, 11:11, 0\n2,3,0\n2,1,15\n3,3,0\n2,2,0\n4,3,0\n7,5,0\n5,3,0\na.exe\nb.exe\n-1\n",
    "sgf": "\n(;GM[4]SZ[7:5]C[no (B[aa\\]) move];B[bc];W[ba]\n;B[cc];W[bb](;B[dc];W[ge];B[ec])(;B[aa]))",
}
DIAGRAMS = {
    "as play draws it": draw_board(BOARD, WIDE),
    "rows from the bottom": "\n".join([*(f"{5 - n} {' '.join(row)}" for n, row in enumerate(ROWS)), "  A B C D E F G"]),
    "numbers all round": "\n".join(["  0 1 2 3 4 5 6", *(f"{n} |{' '.join(row)}| {n}" for n, row in enumerate(ROWS))]),
    "black and white": "\n".join(ROWS).replace("X", "B").replace("O", "W"),
    "stones": "\n".join(map(" ".join, ROWS)).translate(str.maketrans("XO.", "●○·")),
}


@pytest.mark.parametrize("text", [*RECORDS.values(), *DIAGRAMS.values()], ids=[*RECORDS, *DIAGRAMS])
def test_each_way_of_writing_gives_the_same_board(text):
    assert parse_position(text, WIDE)[:2] == (WIDE, BOARD)


def test_so_does_the_command_from_files_and_from_standard_input(tmp_path):
    files = []
    for name, text in (RECORDS | DIAGRAMS).items():
        files.append(tmp_path / f"{name}.txt")
        files[-1].write_text(text, "utf-8-sig")
    done = tictac("judge", *files, "-", "--board", "5x7x5", "--json", "--seconds", 0.2, typed=RECORDS["psq"])
    assert [json.loads(line)["board"] for line in done.stdout.splitlines()] == [BOARD] * (len(files) + 1)
    assert "numbers its rows from the bottom" in done.stderr
    explained = tictac("explain", "ladder-3", tmp_path / "sgf.txt", "--seconds", 0.2).stdout
    assert "f3 has its highest value" in explained


def test_b_is_black_beside_empty_cells_and_blank_beside_x_or_o():
    assert parse_board("....B....") == "....X...."
    assert parse_board("x,b,b,b,o,b,b,b,b") == "X...O...."
    assert parse_board("b" * 9) == "." * 9
    with pytest.raises(api.InputError, match="'W' is not a cell"):
        parse_board("XW.......")


@pytest.mark.parametrize("game", [WIDE, Game.on_grid(6, 6, 4), QUBIC])
def test_our_sgf_keeps_the_board_the_names_and_a_forfeit(game):
    record = Record(game, (3, 20, 7), ("a]\\;B[aa]", "Łucja (2)"), forfeited_by=1)
    assert parse_record(as_sgf(record, X, "so )")) == record


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("b3 h8", "move 2: 'h8' is no cell of 5×7"),
        ("b3 c1 b3", "move 3: b3 is already taken"),
        ("a1 a2 b1 b2 c1 c2 d1 d2 e1 e2", "the game is over after move 9"),
        ("(;SZ[15];B[hh])", "played on 15×15, not on 5×7"),
        ("(;GM[1]SZ[7:5];B[aa])", "another game"),
        ("(;SZ[7:5];W[aa])", "black should begin"),
        ("(;SZ[7:5]AB[aa][bb];W[cc])", "stones that are no moves"),
        ("(;SZ[7:5];B[aa];W[b", "cut short"),
        ("Piskvorky 7x5, 0:0, 0\n8,1,0", "move 1 lies outside"),
        ("Piskvorky 7x5, 0:0, 0\n1,1,0\n2,2\n3,3,0", "move 2: '2,2' should be x,y,milliseconds"),
    ],
)
def test_a_bad_record_gets_one_line(text, message):
    with pytest.raises(api.InputError, match=message):
        parse_record(text, WIDE)


def test_what_play_prints_can_be_reviewed():
    printed = tictac(
        "play", "perfect", "--first", "agent", "--seed", 1, typed="h\n" + "\n".join("135702468" * 2)
    ).stdout
    review = api.review(printed)
    assert f"The moves were {' '.join(map(str, review.moves))}." in printed
    assert (review.loser, review.proved) == ("O", True)


def test_a_review_says_how_it_knows():
    proved = api.review([4, 1, 0, 8, 3, 6, 5])
    assert (proved.losing_move, proved.better_moves, proved.proved) == (2, (0, 2, 6, 8), True)
    assert api.review("4 0 8 2 1 7 6 3 5").losing_move is None
    # O leaves an open three alone. Whether it was lost before that is beyond any search.
    estimated = api.review("h8 h9 i8 i9 j8 a1 k8 g8 l8", shape="15x15x5", seconds=1)
    assert (estimated.losing_move, estimated.proved) == (6, False)
    assert estimated.better_moves[0] in (111, 115)
    with pytest.raises(api.InputError, match="this is a board"):
        api.review("XO..X...O")
