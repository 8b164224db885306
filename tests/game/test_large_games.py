"""The rules and the proof search beyond sixteen cells, against OpenSpiel, the tables and known results."""

import numpy as np
import pyspiel
import pytest

from tests.support import line_game
from tictac.core.errors import InputError
from tictac.game.board import OPEN, TIE, O, X, board_keys, empty_boards, encode, outcomes, play
from tictac.game.cube import cube_symmetries
from tictac.game.game import CLASSIC, QUBIC, Game
from tictac.game.line_notation import parse_game
from tictac.game.plausible import plausible_positions
from tictac.game.positions import enumerate_positions
from tictac.solver.interface import DRAW, LOSS, UNKNOWN, WIN, Budget
from tictac.solver.proof_search import ProofSolver
from tictac.solver.tables import TableSolver, solved
from tictac.solver.threats import ThreatSearch

GOMOKU = Game.on_grid(15, 15, 5)


def board_with(game, xs, os):
    board = empty_boards(game)
    board[0, [row * game.cols + col for row, col in xs]] = X
    board[0, [row * game.cols + col for row, col in os]] = O
    return board


def some_boards(game, count, seed=0):
    positions = solved(game)[0]
    return positions.boards(np.random.default_rng(seed).permutation(len(positions))[:count])


@pytest.mark.parametrize(("rows", "cols", "in_a_row"), [(4, 5, 4), (8, 8, 5), (9, 6, 7), (15, 15, 5), (19, 19, 5)])
def test_random_games_end_when_and_as_open_spiels_do(rows, cols, in_a_row):
    game, theirs = Game.on_grid(rows, cols, in_a_row), pyspiel.load_game(f"mnk(m={cols},n={rows},k={in_a_row})")
    for seed in range(10):
        state, board = theirs.new_initial_state(), empty_boards(game)
        for cell in np.random.default_rng(seed).permutation(game.cells):
            assert outcomes(game, board)[0] == OPEN
            state.apply_action(cell)
            board = play(board, np.array([cell]))
            if state.is_terminal():
                break
        assert outcomes(game, board)[0] == {1: X, 0: TIE, -1: O}[state.returns()[0]]


def test_the_largest_games_have_their_known_lines_and_can_be_typed():
    largest = Game.on_grid(19, 19, 5)
    assert (len(largest.lines), len(QUBIC.lines), max(map(len, QUBIC.lines_through))) == (1020, 76, 7)
    assert set(parse_game("\n".join(" ".join(map(str, line)) for line in largest.lines)).lines) == set(largest.lines)


def test_boards_that_differ_in_one_far_cell_have_different_keys_and_no_table():
    boards = np.eye(361, dtype=np.uint8)
    assert len(np.unique(board_keys(boards))) == 361
    with pytest.raises(InputError, match="table"):
        enumerate_positions(Game.on_grid(4, 5, 4))
    with pytest.raises((InputError, ValueError)):
        encode(boards)


@pytest.mark.parametrize(
    ("size", "count"), [((3, 3, 3), 5478), ((3, 4, 3), 111_973), ((4, 4, 3), 20_000), ((4, 4, 4), 20_000)]
)
def test_the_search_agrees_with_the_tables(size, count):
    game = Game.on_grid(*size)
    boards = np.concatenate([some_boards(game, count), plausible_positions(game, 700, np.random.default_rng(0))])
    assert (ProofSolver(game).results(boards) == TableSolver(game).results(boards)).all()


def test_it_agrees_on_random_line_games_about_moves_and_distances_even_with_a_tiny_table():
    for seed in range(40):
        rng = np.random.default_rng(seed)
        cells = int(rng.integers(6, 12))
        lengths = rng.integers(2 + seed % 2, 6, rng.integers(3, 20))
        game = line_game(cells, list({tuple(sorted(rng.choice(cells, n, replace=False).tolist())) for n in lengths}))
        search, table = ProofSolver(game, Budget(megabytes=1)), TableSolver(game)
        boards = np.concatenate([empty_boards(game), some_boards(game, 200), solved(game)[0].boards(slice(60))])
        assert (search.results(boards) == table.results(boards)).all()
        found, true = search.moves_to_end(boards), table.moves_to_end(boards)
        assert ((found == true) | ((found == UNKNOWN) & (true > 5))).all()
        boards = boards[outcomes(game, boards) == OPEN][:20]
        assert (search.move_results(boards) == table.move_results(boards)).all()


@pytest.mark.parametrize(
    ("size", "result"), [((5, 5, 4), DRAW), ((5, 6, 4), WIN), ((6, 6, 4), WIN), ((6, 6, 5), DRAW), ((7, 7, 5), DRAW)]
)
def test_known_results_from_the_empty_board(size, result):
    game = Game.on_grid(*size)
    assert ProofSolver(game, Budget(nodes=10**6)).results(empty_boards(game)).tolist() == [result]


def test_a_small_budget_gives_unknown_and_never_a_wrong_answer():
    game = Game.on_grid(4, 4, 4)
    boards = solved(game)[0].boards(slice(3000))
    found = ProofSolver(game, Budget(nodes=2)).results(boards)
    assert ((found == UNKNOWN) | (found == TableSolver(game).results(boards))).all()
    assert ProofSolver(GOMOKU, Budget(seconds=0.05)).results(empty_boards(GOMOKU)).tolist() == [UNKNOWN]


def test_it_finds_forcing_wins_on_a_board_that_it_cannot_solve():
    corners = [(0, 0), (0, 14), (14, 0), (14, 14)]
    # A four at (7, 7) that must be blocked, which also makes an open three down the column.
    board = board_with(GOMOKU, [(7, 4), (7, 5), (7, 6), (8, 7), (9, 7)], [(7, 3), *corners])
    solver = ProofSolver(GOMOKU, Budget(nodes=200))
    assert (solver.results(board)[0], solver.moves_to_end(board)[0]) == (WIN, 5)
    assert solver.results(play(board, np.array([7 * 15 + 7])))[0] == LOSS


def test_qubic_has_192_symmetries_and_each_takes_lines_to_lines():
    orders, lines = cube_symmetries(), {frozenset(line) for line in QUBIC.lines}
    assert len({order.tobytes() for order in orders}) == 192
    assert all({frozenset(order[list(line)].tolist()) for line in lines} == lines for order in orders)


@pytest.mark.parametrize("size", [(3, 4, 3), (4, 4, 3), (4, 4, 4)])
def test_what_the_threat_search_says_of_a_move_is_true(size):
    game = Game.on_grid(*size)
    boards = np.concatenate([some_boards(game, 3000), plausible_positions(game, 1500, np.random.default_rng(0))])
    boards = boards[outcomes(game, boards) == OPEN]
    found = ThreatSearch(game).proved_moves(boards, np.full(len(boards), 200))
    true = TableSolver(game).move_results(boards)
    assert set(true[found == 1].tolist()) == {WIN}
    assert set(true[found == -1].tolist()) == {LOSS}


def test_a_sample_has_no_mirror_images():
    assert len(plausible_positions(CLASSIC, 10_000, np.random.default_rng(0))) <= 765


def test_a_table_from_one_position_on_agrees_with_the_whole_table():
    whole = TableSolver(Game.on_grid(4, 4, 4))
    boards = some_boards(whole.game, 40)
    for board in boards[outcomes(whole.game, boards) == OPEN][:, None]:
        narrowed = TableSolver(whole.game).narrowed_to(board)
        assert (narrowed.move_results(board) == whole.move_results(board)).all()
        assert narrowed.moves_to_end(board) == whole.moves_to_end(board)
