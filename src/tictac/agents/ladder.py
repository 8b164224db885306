"""Fixed opponents of rising strength for any line game. They learn nothing, so ratings against them stay comparable."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tictac.agents.player import Player
from tictac.game.board import EMPTY, play
from tictac.game.plausible import urgency
from tictac.solver.interface import LOSS, WIN, Budget

if TYPE_CHECKING:
    from tictac.solver.proof_search import ProofSolver

LADDER = ("ladder-1", "ladder-2", "ladder-3", "ladder-4")
_POWERS = {1: 2, 2: 6}  # these rungs draw their move, as likely as its urgency to that power is large
_CANDIDATES, _BUDGET = 8, Budget(nodes=32, megabytes=1)  # the last rung searches so many moves, each so far


@dataclass(frozen=True, eq=False)
class LadderPlayer(Player):
    rung: int = 1
    scale = "How urgent the cell is, which grows with the marks that either side has on the open lines through it."

    def values(self, boards: np.ndarray) -> np.ndarray:
        urgencies = urgency(self.game, boards)
        return np.where(boards == EMPTY, urgencies / urgencies.max(axis=1, keepdims=True), np.nan)

    def choices(self, boards: np.ndarray) -> np.ndarray:
        return self.weights(boards) > 0

    def weights(self, boards: np.ndarray) -> np.ndarray:
        values = np.nan_to_num(self.values(boards))
        if self.rung in _POWERS:
            return values ** _POWERS[self.rung]
        if self.rung < len(LADDER):
            return values == 1
        cells = [self._searched(board, of_its_cells) for board, of_its_cells in zip(boards, values, strict=True)]
        return np.arange(self.game.cells) == np.array(cells)[:, None]

    def _searched(self, board: np.ndarray, values: np.ndarray) -> int:
        """The most urgent move that is proved to win, or else that is not proved to lose."""
        cells = np.argsort(-values, kind="stable")[: min(_CANDIDATES, np.count_nonzero(values))]
        self._solver.forget()
        for_the_opponent = self._solver.results(play(np.tile(board, (len(cells), 1)), cells))
        return int(cells[np.select([for_the_opponent == LOSS, for_the_opponent == WIN], [1, -1], 0).argmax()])

    @cached_property
    def _solver(self) -> "ProofSolver":
        from tictac.solver.proof_search import ProofSolver  # numba takes a second to import

        return ProofSolver(self.game, _BUDGET)
