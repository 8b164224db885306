"""Where a player throws away a win or a draw."""

from dataclasses import dataclass

import numpy as np

from tictac.agents.player import Player
from tictac.examiner.walk import SEATS, walk_against_any
from tictac.game.board import SYMBOLS, board_keys, count_marks, side_to_move, to_text
from tictac.solver.choice import solver_for
from tictac.solver.interface import RESULT_NAMES, Solver
from tictac.solver.judgement import cells_of

MOST_KEPT = 5000  # more than 3x3 has open positions


@dataclass(frozen=True)
class Mistake:
    board: str
    side: str
    moves: tuple[int, ...]  # those that it may make here and should not
    best_moves: tuple[int, ...]
    throws_away: str  # "win" or "draw"
    frequency: float | None  # the share of its games from that seat against random play; None for a test position


def find_mistakes(player: Player) -> tuple[tuple[Mistake, ...], int]:
    """The commonest mistakes that its own games can reach, and the number of positions in which it makes one."""
    solver, count, batches = solver_for(player.game), 0, []
    for seat in SEATS.values():
        for step in (step for step in walk_against_any(player, seat) if step.mover == seat):
            boards = step.going_on.boards
            wrong_chances = step.move_chances * ~solver.optimal_moves(boards)  # (n, cells)
            errs = wrong_chances.any(axis=1)
            count += int(errs.sum())
            frequencies = step.going_on.chances * wrong_chances.sum(axis=1)
            batches.append(_commonest(boards[errs], wrong_chances[errs] > 0, frequencies[errs]))
    return describe_mistakes(solver, *map(np.concatenate, zip(*batches, strict=True))), count


def describe_mistakes(
    solver: Solver, boards: np.ndarray, wrong: np.ndarray, frequencies: np.ndarray
) -> tuple[Mistake, ...]:
    """The commonest of them. `wrong` (n, cells) has the moves that throw something away."""
    boards, wrong, frequencies = _commonest(boards, wrong, frequencies)
    right, results, movers = solver.optimal_moves(boards), solver.results(boards), side_to_move(boards)
    return tuple(
        Mistake(
            board=str(text),
            side=SYMBOLS[movers[row]],
            moves=cells_of(wrong[row]),
            best_moves=cells_of(right[row]),
            throws_away=RESULT_NAMES[results[row]],
            frequency=float(frequencies[row]),
        )
        for row, text in enumerate(to_text(boards))
    )


def _commonest(boards: np.ndarray, wrong: np.ndarray, frequencies: np.ndarray) -> tuple[np.ndarray, ...]:
    # Rounded, so that equally common ones stand in the order of the game.
    rows = np.lexsort((board_keys(boards), count_marks(boards), -frequencies.astype(np.float32)))[:MOST_KEPT]
    return boards[rows], wrong[rows], frequencies[rows]
