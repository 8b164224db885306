"""The one interface that every player has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from tictac.game.board import EMPTY, O, X, board_keys, draw_cells, play, side_to_move, swap_sides
from tictac.game.game import Game

AGENT, OPPONENT = 1, 2  # the marks on a board as an agent sees it
FORFEIT = -1  # in the place of a cell: a user's agent failed there, and loses the game. Its weights are then all 0


class Evaluation(NamedTuple):
    """All that a player has to say about some boards. Each is (n, cells)."""

    weights: np.ndarray
    values: np.ndarray
    learned: np.ndarray
    visits: np.ndarray | None = None  # by its search, if it has one
    has_values: bool = True  # False if its values only say which moves it named


@dataclass(frozen=True, eq=False)
class Player(ABC):
    """Boards come in batches (n, cells), from games in which X moved first."""

    game: Game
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

    def evaluate(self, boards: np.ndarray) -> Evaluation:
        """A player that is slow, or that may answer differently each time, gives it all from one answer."""
        return Evaluation(self.weights(boards), self.values(boards), self.learned(boards))

    def choices(self, boards: np.ndarray) -> np.ndarray:
        """The moves that it picks among. With no opinion, that is all of them."""
        legal = boards == EMPTY
        values = self.values(boards)
        known = legal & ~np.isnan(values)
        values = np.where(known, values, -np.inf)
        best = known & (values == values.max(axis=1, keepdims=True))
        if self.ties_to_lowest:
            best &= np.arange(self.game.cells) == best.argmax(axis=1, keepdims=True)
        return np.where(known.any(axis=1, keepdims=True), best, legal)

    def weights(self, boards: np.ndarray) -> np.ndarray:
        """Its chance of each move, up to a factor: (n, cells). Booleans, if all its choices are equally likely."""
        return self.choices(boards)

    def act(self, boards: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The cell that it takes on each board: (n,)."""
        return draw_cells(self.weights(boards), rng)

    def within(self, seconds: float) -> "Player":
        """The same player with so many seconds for a move. Only one that searches has a use for them."""
        return self

    def close(self) -> None:  # noqa: B027
        """Release any process that it holds."""


class UsersPlayer(Player):
    """A user's code. It may have random numbers or a memory of its own, and so plays one game at a time."""

    is_slow = True

    def reseed(self, seed: int) -> None:
        """Before a game, if it runs in a process whose random numbers are ours to set."""

    @abstractmethod
    def confirm(self, boards: np.ndarray, weights: np.ndarray) -> None:
        """Raise an error if those answers of its depended on the order of the questions."""


def as_chances(weights: np.ndarray) -> np.ndarray:
    """Each row adds up to 1, or stays 0 for a forfeit."""
    totals = weights.sum(axis=1, keepdims=True)
    return weights / np.where(totals > 0, totals, 1)


def start_game(player: Player, seed: int) -> None:
    """Our own players draw from the generator that `act` is given, and need nothing."""
    if isinstance(player, UsersPlayer):
        player.reseed(seed)


class RandomPlayer(Player):
    scale = "It has no values, and takes any empty cell."

    def values(self, boards: np.ndarray) -> np.ndarray:
        return np.full(boards.shape, np.nan)

    def choices(self, boards: np.ndarray) -> np.ndarray:
        return boards == EMPTY


def values_by_verdict(boards: np.ndarray, judge: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Each move's chance of a win less that of a loss. `judge` gives the chances (n, 3) of a tie, O and X."""
    legal = boards == EMPTY
    rows, cells = np.nonzero(legal)
    after = play(boards[rows], cells)
    _, first, inverse = np.unique(board_keys(after), return_index=True, return_inverse=True)
    chances = judge(after[first]).astype(float)[inverse]
    values = np.full(boards.shape, np.nan)
    values[legal] = chances[:, X] - chances[:, O]
    # Rounded, so that the last bits of a float, which vary by machine, break no ties.
    return (values * np.where(side_to_move(boards) == X, 1, -1)[:, None]).round(2) + 0.0


def as_seen_by(sides: np.ndarray, boards: np.ndarray) -> np.ndarray:
    """Boards with each one's side written as AGENT and the other as OPPONENT."""
    return np.where(sides[:, None] == X, swap_sides(boards), boards)
