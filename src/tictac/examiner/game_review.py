"""Where a finished game was lost, as far as a solver can prove it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tictac.game.board import play
from tictac.solver.interface import LOSS, RESULT_NAMES, UNKNOWN, Solver
from tictac.solver.judgement import cells_of


@dataclass(frozen=True)
class LosingMove:
    """A move of the loser's, after which every position of the game is proved to be lost."""

    index: int  # among the game's moves
    had: str  # the loser's result before it: "win" or "draw"; "loss" if it is their first move; or "unknown"
    better_moves: tuple[int, ...]  # those that are proved to keep that result


def find_losing_move(solver: Solver, start: np.ndarray, moves: Sequence[int]) -> LosingMove | None:
    """`moves` lead from the board `start` (1, cells) to a win. None if the loser made none of them."""
    boards = [start]
    for cell in moves[:-1]:
        boards.append(play(boards[-1], np.array([cell])))
    # From the end, where proofs are short. The solver remembers them, which shortens the earlier ones.
    for index in range(len(moves) - 2, -1, -2):
        (result,) = solver.results(boards[index])
        if result != LOSS or index < 2:
            better = () if result in (LOSS, UNKNOWN) else cells_of(solver.move_results(boards[index])[0] == result)
            return LosingMove(index, RESULT_NAMES[result], better)
    return None
