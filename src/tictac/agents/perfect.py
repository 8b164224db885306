"""The players that ask the solver."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tictac.agents.player import Player
from tictac.game.board import EMPTY, count_marks, play
from tictac.game.plausible import urgency
from tictac.solver.choice import solver_for
from tictac.solver.interface import UNKNOWN, Solver, move_scores

_SEARCHING = 0.6  # of its time. The rest is for counting the moves to a win, and to spare
_MOVES_IN_A_GAME = 20  # of one side, roughly


@dataclass(frozen=True, eq=False)
class MinimaxPlayer(Player):
    """Any move that keeps the best result, with no preference among them."""

    seconds: float = math.inf  # for a board
    scale = "The result under perfect play: 1 for a win, 0 for a draw and -1 for a loss, however far off."

    @cached_property
    def solver(self) -> Solver:
        return solver_for(self.game)

    def within(self, seconds: float) -> "MinimaxPlayer":
        return replace(self, seconds=seconds)

    def values(self, boards: np.ndarray) -> np.ndarray:
        with self.solver.at_most(_SEARCHING * self.seconds * len(boards)):
            results = self.solver.move_results(boards)
        return np.where(results == UNKNOWN, np.nan, results)

    def choices(self, boards: np.ndarray) -> np.ndarray:
        """Where a search leaves moves unknown, the most urgent of those ranks below a draw and above any loss."""
        values = self.values(boards)
        is_unknown = np.isnan(values) & (boards == EMPTY)
        if is_unknown.any():
            values = np.where(is_unknown, -1e-4 / np.maximum(urgency(self.game, boards), 1), values)
        return values == np.nanmax(values, axis=1, keepdims=True)


class PerfectPlayer(MinimaxPlayer):
    """The quickest win, else a draw, else the slowest loss."""

    scale = "The result under perfect play: 1/n for a win on the nth move from now, 0 for a draw, -1/n for a loss."

    def values(self, boards: np.ndarray) -> np.ndarray:
        with self.solver.at_most((_SEARCHING + 0.2) * self.seconds * len(boards)):
            values = super().values(boards)
            rows, cells = np.nonzero(np.abs(values) == 1)
            distances = self.solver.moves_to_end(play(boards[rows], cells))
        # What a search cannot count is taken to last until the board is full.
        distances = np.where(distances == UNKNOWN, self.game.cells - 1 - count_marks(boards[rows]), distances)
        values[rows, cells] = move_scores(values[rows, cells].astype(np.float32), distances)
        return values


def hurried(player: Player, seconds_for_a_game: float, limit: float = math.inf) -> Player:
    """These two would take a second or more for each move on a large board. Any other player stays as it is."""
    return (
        player.within(min(seconds_for_a_game / _MOVES_IN_A_GAME, limit))
        if isinstance(player, MinimaxPlayer)
        else player
    )
