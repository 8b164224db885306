import numpy as np
import pyspiel
import pytest
from hypothesis import given
from hypothesis import strategies as st
from open_spiel.python.algorithms import minimax as open_spiel_minimax

from tictac.game.board import OPEN, TIE, O, X, decode, encode, from_text, outcomes, to_text
from tictac.game.game import CLASSIC, Game
from tictac.game.positions import enumerate_positions
from tictac.game.symmetry import symmetries, symmetry_classes
from tictac.game.tactics import kinds
from tictac.solver.tables import minimax


def open_spiel_labels(game):
    """Every position of OpenSpiel's game, with whether it is over and its minimax label."""
    found = {}

    def visit(state):
        board = "".join(str(state).upper().split())
        if board not in found:
            values = (
                state.returns()[:1] if state.is_terminal() else [visit(state.child(a)) for a in state.legal_actions()]
            )
            found[board] = state.is_terminal(), (max if state.current_player() == 0 else min)(values)
        return found[board][1]

    visit(game.new_initial_state())
    return {board: (over, {1: X, 0: TIE, -1: O}[value]) for board, (over, value) in found.items()}


@pytest.mark.parametrize(
    ("game", "name"),
    [
        (CLASSIC, "tic_tac_toe"),
        (Game.on_grid(3, 4, 3), "mnk(m=4,n=3,k=3)"),
        (Game.on_grid(4, 2, 3), "mnk(m=2,n=4,k=3)"),
    ],
)
def test_rules_and_solver_agree_with_open_spiel_on_every_position(game, name):
    positions = enumerate_positions(game)
    facts = zip((positions.outcomes != OPEN).tolist(), minimax(positions).tolist(), strict=True)
    assert dict(zip(to_text(positions.boards()), facts, strict=True)) == open_spiel_labels(pyspiel.load_game(name))


def test_open_spiels_own_search_also_finds_a_draw(labels):
    assert open_spiel_minimax.alpha_beta_search(pyspiel.load_game("tic_tac_toe"))[0] == labels.minimax[0] == TIE


def test_known_counts(positions):
    assert np.diff(positions.starts).tolist() == [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78]
    assert np.bincount(positions.outcomes).tolist() == [16, 316, 626, 4520]
    assert len(set(symmetry_classes(CLASSIC, positions.boards()))) == 765
    games = np.ones(len(positions), int)
    for moves in positions.backwards():
        games[moves.ids] = (games[moves.children] * moves.legal).sum(axis=1)
    assert games[0] == 255_168


@pytest.mark.parametrize(
    ("rows", "cols", "in_a_row", "total", "finished", "result"),
    [(3, 4, 3, 111_973, 32_410, X), (4, 4, 3, 6_036_001, 2_572_460, X), (4, 4, 4, 9_722_011, 659_392, TIE)],
)
def test_larger_boards(rows, cols, in_a_row, total, finished, result):
    positions = enumerate_positions(Game.on_grid(rows, cols, in_a_row))
    assert (len(positions), (positions.outcomes != OPEN).sum(), minimax(positions)[0]) == (total, finished, result)


@given(st.sampled_from([CLASSIC, Game.on_grid(3, 4, 3), Game.on_grid(4, 4, 4)]), st.data())
def test_codes_round_trip_and_mirror_images_share_class_and_outcome(game, data):
    board = decode(np.array([data.draw(st.integers(0, 3**game.cells - 1))]), game.cells)
    assert (decode(encode(board), game.cells) == board).all() and (from_text(*to_text(board)) == board).all()
    mirrored = board[0][symmetries(game.rows, game.cols)]
    assert len(set(symmetry_classes(game, mirrored))) == len(set(outcomes(game, mirrored))) == 1


def test_kinds_of_position():
    expected = {
        "XXXOO....": "finished",
        "XX.OO....": "win in one",
        "XX..O....": "forced block",
        "XO..X...O": "fork available",
        "....X....": "quiet",
    }
    assert kinds(CLASSIC, from_text(*expected)).tolist() == list(expected.values())
