"""The one interface that every player has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tictac.game.board import EMPTY, O, Shape, X, encode, side_to_move, swap_sides
from tictac.game.distance import merit, solved_distances
from tictac.game.solver import solved, worth_to

AGENT, OPPONENT = 1, 2  # the marks on a board as an agent sees it


@dataclass(frozen=True, eq=False)
class Player(ABC):
    """Boards come in batches (n, cells), from games in which X moved first."""

    shape: Shape
    ties_to_lowest: ClassVar[bool] = False
    is_slow: ClassVar[bool] = False  # too slow to ask about millions of positions

    @abstractmethod
    def values(self, boards: np.ndarray) -> np.ndarray:
        """How much the side to move likes each move: (n, cells), NaN where it has no opinion."""

    @property
    def scale(self) -> str:
        """What its values mean, in a sentence."""
        return "Its own measure of a move. Higher is better."

    def learned(self, boards: np.ndarray) -> np.ndarray:
        """Which of its values rest on something, rather than being what it started with: (n, cells)."""
        return ~np.isnan(self.values(boards))

    def choices(self, boards: np.ndarray) -> np.ndarray:
        """The moves that it picks among. With no opinion, that is all of them."""
        legal = boards == EMPTY
        values = self.values(boards)
        known = legal & ~np.isnan(values)
        values = np.where(known, values, -np.inf)
        best = known & (values == values.max(axis=1, keepdims=True))
        if self.ties_to_lowest:
            best &= np.arange(self.shape.cells) == best.argmax(axis=1, keepdims=True)
        return np.where(known.any(axis=1, keepdims=True), best, legal)

    def weights(self, boards: np.ndarray) -> np.ndarray:
        """Its chance of each move, up to a factor: (n, cells). Booleans, if all its choices are equally likely."""
        return self.choices(boards)

    def move(self, board: np.ndarray, rng: np.random.Generator) -> int:
        return int(rng.choice(np.flatnonzero(self.choices(board[None]))))


class RandomPlayer(Player):
    scale = "It has no values, and takes any empty cell."

    def values(self, boards: np.ndarray) -> np.ndarray:
        return np.full(boards.shape, np.nan)


class MinimaxPlayer(Player):
    """Any move that keeps the best result, with no preference among them."""

    scale = "The result under perfect play: 1 for a win, 0 for a draw and -1 for a loss, however far off."

    def values(self, boards: np.ndarray) -> np.ndarray:
        positions, labels = solved(self.shape)
        results = labels[positions.ids(after_each_move(boards, side_to_move(boards)))]
        return worth_to(side_to_move(boards)[:, None], results).astype(float)


class PerfectPlayer(Player):
    """The quickest win, else a draw, else the slowest loss."""

    scale = "The result under perfect play: 1/n for a win on the nth move from now, 0 for a draw, -1/n for a loss."

    def values(self, boards: np.ndarray) -> np.ndarray:
        (positions, labels), movers = solved(self.shape), side_to_move(boards)
        after = positions.ids(after_each_move(boards, movers))
        return merit(movers[:, None], labels[after], solved_distances(self.shape)[after]).astype(float) + 0.0


def values_by_verdict(boards: np.ndarray, judge: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Each move's chance of a win less that of a loss. `judge` gives the chances (n, 3) of a tie, O and X."""
    legal = boards == EMPTY
    after = after_each_move(boards, side_to_move(boards))[legal]
    _, first, inverse = np.unique(encode(after), return_index=True, return_inverse=True)
    chances = judge(after[first]).astype(float)[inverse]
    values = np.full(boards.shape, np.nan)
    values[legal] = chances[:, X] - chances[:, O]
    # Rounded, so that the last bits of a float, which vary by machine, break no ties.
    return (values * np.where(side_to_move(boards) == X, 1, -1)[:, None]).round(2) + 0.0


def after_each_move(boards: np.ndarray, movers: np.ndarray) -> np.ndarray:
    """The board after a move on each cell, unchanged where that is taken: (n, cells, cells)."""
    placed = np.eye(boards.shape[1], dtype=np.uint8) * movers[:, None, None]
    return boards[:, None] + placed * (boards == EMPTY)[:, None]


def as_seen_by(sides: np.ndarray, boards: np.ndarray) -> np.ndarray:
    """Boards with each one's side written as AGENT and the other as OPPONENT."""
    return np.where(sides[:, None] == X, swap_sides(boards), boards)
