"""Two agents that learn afterstate values by self-play.

This is asynchronous value iteration along played games, as in Barto, Bradtke and Singh, "Learning to act using
real-time dynamic programming" (1995), with count-based exploration.

Every game takes the move to the least-visited position. Afterwards the positions that it passed
through are updated, last first, from the stored values of their successors. The game is
deterministic, so the step size is 1. A result enters the tables only by ending a played game.

An update reads every successor, played or not, so these agents use the rules as a model of the game. Q-learning sees
only the move that it made, and its games cannot be compared with theirs.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from pydantic import Field

from tictac.agents.player import as_seen_by
from tictac.agents.tables import PositionTable
from tictac.core.settings import MAX_SEEDS, Settings
from tictac.game.board import OPEN, TIE, X, encode, place_values, side_to_move, swap_sides
from tictac.game.positions import Positions
from tictac.game.symmetry import symmetry_classes

_UNSAFE = 2  # taken off a move that can be made to lose, which puts it below any other


class SelfPlaySettings(Settings):
    games: int = Field(ge=1, le=10**9)
    discount: float = Field(gt=0, le=1)
    symmetry: bool
    seeds: int = Field(ge=1, le=MAX_SEEDS)
    measure_up_to: int = Field(ge=1, le=10**9)


class _Tables(NamedTuple):
    """A row per position; with symmetry, mirror images share the row of one of them."""

    visits: np.ndarray
    worst_case: np.ndarray  # negamax value for the side that has just moved
    wins_after: np.ndarray  # that side's chance of winning, if the other moves at random
    wins_before: np.ndarray  # the same for the side to move


class SelfPlay:
    def __init__(self, positions: Positions, rows: np.ndarray, discount: float, seed: int) -> None:
        self.positions, self.games = positions, 0
        self.updates = self.successors_read = 0  # so far; a fairer measure of the work than games are
        self._rows, self._discount, self._rng = rows, discount, np.random.default_rng(seed)
        self._tables = _Tables(np.zeros(len(rows), np.int32), *np.zeros((3, len(rows))))

    def train(self, games: int) -> None:
        rules = self.positions.id_of_code, self.positions.outcomes, place_values(self.positions.shape.cells)
        updates, successors_read = _train(*rules, self._rows, self._tables, games, self._discount, self._rng)
        self.games += games
        self.updates += updates
        self.successors_read += successors_read

    def selfplay(self) -> PositionTable:
        """The agent that assumes a perfect opponent."""
        return self._table(
            self._tables.worst_case,
            "The result that it expects against perfect play: 1 for a win at once, 0 for a draw, below 0 for a loss, "
            f"and times {self._discount:g} for each further move.",
        )

    def unbeatable(self) -> PositionTable:
        """The agent that wins most often against random play, using safe moves only."""
        # A sure win later is as likely as a win now, so without a bonus it would dawdle.
        won = (self.positions.outcomes != OPEN) & (self._tables.wins_after == 1)
        return self._table(
            self._tables.wins_after + won - _UNSAFE * (self._tables.worst_case < 0),
            "Its chance of winning against random play, plus 1 if the move wins at once, and less "
            f"{_UNSAFE} if a good opponent could then force a win.",
        )

    def _table(self, values: np.ndarray, meaning: str) -> PositionTable:
        met = np.flatnonzero(self._tables.visits[self._rows])
        boards = self.positions.boards(met)
        keys = encode(as_seen_by(swap_sides(side_to_move(boards)), boards))
        return PositionTable.of(self.positions.shape, keys, values[self._rows[met]], default=0, meaning=meaning)


def table_rows(positions: Positions, symmetry: bool) -> np.ndarray:
    """Which row of the tables each position uses."""
    if not symmetry:
        return np.arange(len(positions), dtype=np.int32)
    classes = [symmetry_classes(positions.shape, boards) for boards in positions.all_boards()]
    return positions.id_of_code[np.concatenate(classes)]


@njit(cache=True)
def _update(tables: _Tables, row: int, successors: np.ndarray, discount: float) -> None:
    best_reply, best_score, total = -np.inf, -np.inf, 0.0
    for successor in successors:
        best_reply = max(best_reply, tables.worst_case[successor])
        score = tables.wins_after[successor] - _UNSAFE * (tables.worst_case[successor] < 0)
        if score > best_score:
            best_score, tables.wins_before[row] = score, tables.wins_after[successor]
        total += tables.wins_before[successor]
    tables.worst_case[row] = 0 - discount * best_reply
    tables.wins_after[row] = total / len(successors)


@njit(cache=True)
def _train(
    id_of_code: np.ndarray,
    outcomes: np.ndarray,
    place: np.ndarray,
    rows: np.ndarray,
    tables: _Tables,
    games: int,
    discount: float,
    rng: np.random.Generator,
) -> tuple[int, int]:
    """Returns the number of updates, and of the successors that they read."""
    cells, updates, successors_read = len(place), 0, 0
    path, successors = np.zeros(cells + 1, np.int32), np.zeros((cells, cells), np.int32)
    for _ in range(games):
        code, free, ply = 0, place.copy(), 0
        while outcomes[id_of_code[code]] == OPEN:
            mark, count = X - ply % 2, cells - ply
            chosen, fewest = 0, np.inf
            for index in range(count):
                successors[ply, index] = rows[id_of_code[code + mark * free[index]]]
                visits = tables.visits[successors[ply, index]] + rng.random()  # ties at random
                if visits < fewest:
                    chosen, fewest = index, visits
            code += mark * free[chosen]
            free[chosen] = free[count - 1]
            path[ply + 1] = successors[ply, chosen]
            ply += 1
            tables.visits[path[ply]] += 1
        tables.worst_case[path[ply]] = tables.wins_after[path[ply]] = outcomes[id_of_code[code]] != TIE
        for earlier in range(ply - 1, 0, -1):
            _update(tables, path[earlier], successors[earlier, : cells - earlier], discount)
            updates += 1
            successors_read += cells - earlier
    return updates, successors_read
