"""Players that look their values up, and their file.

A table is keyed by the code of the board as the agent sees it, so one table serves both seats.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from tictac.agents.player import AGENT, Player, as_seen_by
from tictac.core.tensor_file import read_arrays, write_arrays
from tictac.game.board import EMPTY, encode, place_values, side_to_move
from tictac.game.game import Game


@dataclass(frozen=True, eq=False)
class Table(Player):
    keys: np.ndarray  # sorted
    entries: np.ndarray
    default: float | None = None  # the value of a board that is missing; None for no opinion
    meaning: str | None = None  # of its values, if its learner has said
    kind: ClassVar[str]

    @classmethod
    def of(
        cls,
        game: Game,
        keys: np.ndarray,
        entries: np.ndarray,
        default: float | None = None,
        meaning: str | None = None,
    ) -> Self:
        order = np.argsort(keys)
        return cls(game, keys[order].astype(np.int32), entries[order], default, meaning)

    @property
    def scale(self) -> str:
        return self.meaning or "The numbers in its table, which does not say what they measure. Higher is better."

    def learned(self, boards: np.ndarray) -> np.ndarray:
        """Not a board that is missing, nor one still at the starting value, unless that is 0, which is a draw too."""
        values = replace(self, default=None).values(boards)
        return ~np.isnan(values) & (values != (self.default or np.nan))

    def look_up(self, keys: np.ndarray) -> np.ndarray:
        found = np.full(keys.shape + self.entries.shape[1:], np.nan if self.default is None else self.default, float)
        if len(self.keys):
            rows = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
            present = self.keys[rows] == keys
            found[present] = self.entries[rows[present]]
        return found

    def save(self, path: Path) -> None:
        arrays = {"keys": self.keys, "entries": self.entries}
        write_arrays(path, self.kind, arrays, board=self.game.as_keys(), default=self.default, meaning=self.meaning)


class ActionTable(Table):
    """A value per position and move."""

    kind = "action table"
    ties_to_lowest = True

    def values(self, boards: np.ndarray) -> np.ndarray:
        return self.look_up(mover_keys(boards))

    def learned(self, boards: np.ndarray) -> np.ndarray:
        """Q-learning starts at 0, and leaves a move there until a reward has reached it."""
        return super().learned(boards) & (self.values(boards) != 0)


class PositionTable(Table):
    """Afterstate values: a move is worth the position that it leads to."""

    kind = "position table"

    def values(self, boards: np.ndarray) -> np.ndarray:
        steps = AGENT * place_values(self.game.cells) * (boards == EMPTY)
        return self.look_up(mover_keys(boards)[:, None] + steps)


TABLE_KINDS: dict[str, type[Table]] = {ActionTable.kind: ActionTable, PositionTable.kind: PositionTable}


def mover_keys(boards: np.ndarray) -> np.ndarray:
    return encode(as_seen_by(side_to_move(boards), boards))


def load_table(path: Path) -> Table:
    arrays, header = read_arrays(path, *TABLE_KINDS)
    return TABLE_KINDS[header["kind"]](
        Game.from_keys(header["board"]), default=header["default"], meaning=header.get("meaning"), **arrays
    )
