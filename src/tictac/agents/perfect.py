"""The players that ask the solver."""

import numpy as np

from tictac.agents.player import Player
from tictac.game.board import EMPTY, play
from tictac.solver.choice import solver_for
from tictac.solver.interface import UNKNOWN, move_scores


class MinimaxPlayer(Player):
    """Any move that keeps the best result, with no preference among them."""

    scale = "The result under perfect play: 1 for a win, 0 for a draw and -1 for a loss, however far off."

    def values(self, boards: np.ndarray) -> np.ndarray:
        results = solver_for(self.game).move_results(boards)
        return np.where(results == UNKNOWN, np.nan, results)


class PerfectPlayer(MinimaxPlayer):
    """The quickest win, else a draw, else the slowest loss."""

    scale = "The result under perfect play: 1/n for a win on the nth move from now, 0 for a draw, -1/n for a loss."

    def values(self, boards: np.ndarray) -> np.ndarray:
        values, (rows, cells) = super().values(boards), np.nonzero(boards == EMPTY)
        distances = solver_for(self.game).moves_to_end(play(boards[rows], cells))
        values[rows, cells] = move_scores(values[rows, cells].astype(np.float32), distances)
        return values
