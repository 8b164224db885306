"""Exact sequences of threats, for a tree search to build on."""

import numpy as np

from tictac.game.game import Game
from tictac.solver.proof_kernels import settle_by_threats
from tictac.solver.proof_state import new_position, new_scratch, new_table


class ThreatSearch:
    """A board that is asked about again is searched on from where it was left."""

    def __init__(self, game: Game) -> None:
        self._state = new_position(game), new_scratch(game), new_table(megabytes=2)

    def proved_moves(self, boards: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """For open boards and a budget for each: 1 for a move that wins by threats, -1 for one that loses, or else 0.

        Of the moves that win, it names one.
        """
        found = np.zeros(boards.shape, np.int8)
        settle_by_threats(*self._state, boards, nodes, found)
        return found
