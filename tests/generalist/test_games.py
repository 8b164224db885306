import json
from functools import cache
from itertools import permutations

import numpy as np
import pytest

from stages.evaluate_generalist import require_unseen
from tests.plain_game import LINES
from tests.support import line_game
from tictac.api import InputError
from tictac.game.board import to_text
from tictac.game.game import CLASSIC, Game
from tictac.game.line_notation import parse_game
from tictac.generalist import games
from tictac.generalist.games import TEST_BOARDS, Kind, distance, draw_games
from tictac.generalist.solved_positions import NO_MOVE, solve_positions
from tictac.graph.generalist import NO_CELL
from tictac.solver.tables import solved

NINE = [Kind(cells=9, length=3, fewest_lines=6, most_lines=10)]


def renumbered(game, order):
    return line_game(game.cells, [[int(order[cell]) for cell in line] for line in game.lines])


@cache
def worth(lines, view):
    """By plain recursion, for the side to move, which a view writes as X: 1, 0 or -1."""
    if any(all(view[cell] == "O" for cell in line) for line in lines):
        return -1
    return max((-worth(lines, after(view, cell)) for cell, mark in enumerate(view) if mark == "."), default=0)


def after(view, cell):
    return (view[:cell] + "X" + view[cell + 1 :]).translate(str.maketrans("XO", "OX"))


def test_tic_tac_toe_as_a_line_game_is_the_same_game():
    (positions, labels), (usual, usual_labels) = solved(line_game(9, LINES)), solved(CLASSIC)
    assert (positions.codes == usual.codes).all() and (labels == usual_labels).all()


def test_solved_positions_agree_with_a_plain_search():
    family = [*draw_games(NINE, 3, 1, seed=0), line_game(6, [[0, 1], [1, 2, 3], [2, 3, 4, 5]])]
    examples, label_of = solve_positions(family, 60, seed=0), {0: 0, -1: 1, 1: 2}
    assert np.bincount(examples.games).tolist() == [60] * 4 and set(examples.labels) == {0, 1, 2}
    for index, padded, label, move_labels in zip(*examples[1:], strict=True):
        game, view = family[index], str(to_text(padded[padded != NO_CELL]))
        assert len(view) == game.cells and label == label_of[worth(game.lines, view)]
        for cell in np.flatnonzero(move_labels != NO_MOVE):
            assert view[cell] == "." and move_labels[cell] == label_of[-worth(game.lines, after(view, cell))]


@pytest.mark.parametrize("board", TEST_BOARDS, ids=str)
def test_a_test_board_never_gets_in_however_it_is_numbered(board, monkeypatch):
    rng, honest = np.random.default_rng(0), games.random_game
    planted = [renumbered(board, rng.permutation(board.cells)) for _ in range(20)]
    offers = iter(planted)
    monkeypatch.setattr(games, "random_game", lambda kind, rng: next(offers, None) or honest(kind, rng))
    assert not set(draw_games(NINE, 5, 1, seed=0)) & set(planted) and next(offers, None) is None


def test_a_family_repeats_with_its_seed_and_holds_no_game_twice():
    small = [Kind(cells=5, length=3, fewest_lines=2, most_lines=4)]
    family = draw_games(small, 10, 1, seed=1)
    forms = [
        min(sorted(sorted(order[cell] for cell in line) for line in game.lines) for order in permutations(range(5)))
        for game in family
    ]
    assert family == draw_games(small, 10, 1, seed=1) and len(set(map(str, forms))) == 10
    with pytest.raises(InputError, match="only about 12 different games"):  # 2, 4 and 6 of two, three and four lines
        draw_games(small, 13, 1, seed=1)


def test_the_distance_from_tic_tac_toe():
    order = np.random.default_rng(0).permutation(9)
    for lines, expected in ((LINES, 0), (LINES[1:], 1), ([*LINES, (0, 1, 3)], 1), ([*LINES[2:], (0, 1, 3)], 2)):
        assert distance(renumbered(line_game(9, lines), order)) == expected
    assert (
        min(map(distance, draw_games(NINE, 40, 1, seed=0))) < 3 == min(map(distance, draw_games(NINE, 40, 3, seed=0)))
    )


@pytest.mark.parametrize(
    "typed",
    [
        "0 1 2, 2 3",
        "0,1,2; 3,2",
        "0-1-2,2-3",
        "0,1,2.0\n2,3,\n",
        "[[0, 1, 2], [2, 3]]",
        '{"cells": 4, "lines": [[0, 1, 2], [2, 3]]}',
        "My game\r\nfirst;second;third\r\n0;1;2\r\n;;\r\n2;3;\r\n",
    ],
)
def test_games_as_people_type_them(typed):
    assert parse_game(typed) == line_game(4, [[0, 1, 2], [2, 3]])


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "1 to 5,000 lines"),
        ("0 1 1", "different cells"),
        ("1 2 3", "from 0"),
        ("0 400", "400"),
        ("0 1\n2 x", "'2 x'"),
        ("NaN,1,2\n0,1", "NaN"),
    ],
)
def test_what_is_no_game_is_refused(typed, message):
    with pytest.raises(InputError, match=message):
        parse_game(typed)


def test_a_board_that_was_among_its_games_is_not_called_unseen(tmp_path, monkeypatch):
    narrow = Game.on_grid(2, 4, 3)
    planted = renumbered(narrow, np.random.default_rng(0).permutation(8))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/generalist_games.json").write_text(json.dumps({"train": [planted.as_keys()]}))
    require_unseen(CLASSIC)
    with pytest.raises(InputError, match="learned from this very game"):
        require_unseen(narrow)
