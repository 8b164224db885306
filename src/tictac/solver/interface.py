"""What every solver answers."""

import math
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from tictac.game.board import EMPTY, TIE, O, X, play
from tictac.game.game import Game

WIN, DRAW, LOSS = 1, 0, -1  # for the side to move, under perfect play
UNKNOWN = -2  # the budget ran out. It is below LOSS, so that a maximum over moves passes it by
RESULT_NAMES = {WIN: "win", DRAW: "draw", LOSS: "loss", UNKNOWN: "unknown"}


@dataclass(frozen=True)
class Budget:
    """What a search may spend on one board. Only a limit on nodes gives the same answers on every machine."""

    nodes: int | None = None
    seconds: float | None = None
    megabytes: int = 150  # for its table. When that is full, it forgets what was cheapest to find


UNLIMITED = Budget()


class Solver(ABC):
    """Boards come in batches (n, cells), and play must be able to reach each of them."""

    def __init__(self, game: Game, budget: Budget = UNLIMITED) -> None:
        sys.audit("tictac.oracle")  # by which grading notices an agent that asks a solver
        self.game, self.budget, self._deadline = game, budget, math.inf

    @contextmanager
    def at_most(self, seconds: float) -> Iterator[None]:
        """Of this thread's processor time for all the questions in the block, whatever the budget allows for each."""
        outer = self._deadline
        self._deadline = min(outer, time.thread_time() + seconds)
        try:
            yield
        finally:
            self._deadline = outer

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.thread_time()

    def narrowed_to(self, board: np.ndarray) -> "Solver":
        """One that need only answer about that board (1, cells), and about those that follow from it."""
        return self

    @abstractmethod
    def results(self, boards: np.ndarray) -> np.ndarray:
        """WIN, DRAW, LOSS or UNKNOWN for each board: int8 (n,). It never guesses."""

    @abstractmethod
    def moves_to_end(self, boards: np.ndarray) -> np.ndarray:
        """The moves that both sides still make if the winner hurries and the loser holds out, or UNKNOWN: (n,).

        A draw fills the board.
        """

    def move_results(self, boards: np.ndarray) -> np.ndarray:
        """The mover's result after a move on each cell of open boards, and UNKNOWN where it is taken: (n, cells)."""
        rows, cells = np.nonzero(boards == EMPTY)
        found = np.full(boards.shape, UNKNOWN, np.int8)
        found[rows, cells] = for_the_other_side(self.results(play(boards[rows], cells)))
        return found

    def optimal_moves(self, boards: np.ndarray) -> np.ndarray:
        """Which moves are known to keep the mover's result: (n, cells)."""
        after = self.move_results(boards)
        return (after != UNKNOWN) & (after == self.results(boards)[:, None])

    def throws_away(self, boards: np.ndarray, cells: np.ndarray) -> np.ndarray:
        """For a move on each board, whether it is proved to worsen the mover's result: (n,)."""
        after = for_the_other_side(self.results(play(boards, cells)))
        return (after != UNKNOWN) & (after < self.results(boards))


def for_the_other_side(results: np.ndarray) -> np.ndarray:
    return np.where(results == UNKNOWN, results, -results)


def result_for(side: int | np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Labels (TIE, O or X) as the WIN, DRAW or LOSS of `side`."""
    return (labels == side).astype(np.int8) - (labels == X + O - side)


def label_of(side: int | np.ndarray, results: np.ndarray) -> np.ndarray:
    """The other way round, for results that are known."""
    return np.select([results == WIN, results == LOSS], [side, X + O - side], TIE).astype(np.uint8)


def move_scores(results: np.ndarray, moves_to_end: np.ndarray) -> np.ndarray:
    """1/n for a move that wins on the nth move, counting itself, and -1/n for such a loss.

    So a quick win ranks above a slow one, and a slow loss above a quick one. `moves_to_end` is from after the move.
    """
    return results / (moves_to_end + 1).astype(np.float32)
