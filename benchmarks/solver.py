"""Proof search from empty boards, and beside OpenSpiel's alpha-beta search on the same later positions."""

import resource
import sys
import time
from functools import partial

import numpy as np
import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

from benchmarks.record import Row, record
from benchmarks.timing import compare
from tictac.game.board import OPEN, O, X, count_marks, empty_boards, outcomes
from tictac.game.game import Game
from tictac.game.notation import parse_size
from tictac.game.plausible import plausible_positions
from tictac.solver.interface import RESULT_NAMES, Budget
from tictac.solver.proof_search import ProofSolver

EMPTY_BOARDS = ("5x5x4", "5x6x4", "6x6x4", "6x6x5", "7x7x5", "qubic")
EMPTY_CELLS = 11  # with more, alpha-beta takes minutes for one position


def from_the_empty_board(size: str, limit: float) -> Row:
    game = parse_size(size)
    solver, start = ProofSolver(game, Budget(seconds=limit, megabytes=600)), time.process_time()
    result = RESULT_NAMES[solver.results(empty_boards(game))[0]]
    row = {"board": size, "result": result, "nodes": solver.nodes, "seconds": time.process_time() - start}
    row["peak_megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(row)
    return row


def open_spiel_result(game: Game, board: np.ndarray) -> int:
    theirs = pyspiel.load_game(f"mnk(m={game.cols},n={game.rows},k={len(game.lines[0])})")
    state, cells = theirs.new_initial_state(), [np.flatnonzero(board == side).tolist() for side in (X, O)]
    for turn in range(np.count_nonzero(board)):
        state.apply_action(cells[turn % 2].pop())
    return int(alpha_beta_search(theirs, state)[0])


def beside_alpha_beta(count: int) -> list[Row]:
    game = parse_size("5x5x4")
    boards = plausible_positions(game, 50 * count, np.random.default_rng(0))
    boards = boards[(outcomes(game, boards) == OPEN) & (count_marks(boards) == game.cells - EMPTY_CELLS)][:count]
    solver, start = ProofSolver(game), time.process_time()
    ours, middle = solver.results(boards).tolist(), time.process_time()
    if ours != list(map(partial(open_spiel_result, game), boards)):
        raise AssertionError("the two searches disagree")
    rates = {
        "OpenSpiel's alpha-beta search": len(boards) / (time.process_time() - middle),
        "tictac": len(boards) / (middle - start),
    }
    return compare(f"Solving 5×5 with {EMPTY_CELLS} empty cells", "positions", rates)


def main(count: int = 30, limit: int = 600) -> None:
    record("empty_boards", [from_the_empty_board(size, limit) for size in EMPTY_BOARDS])
    record("solver", beside_alpha_beta(count))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
