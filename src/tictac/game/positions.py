"""Every position that play can reach, and the moves between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tictac.core.errors import InputError
from tictac.core.tensor_file import read_arrays, write_arrays
from tictac.game.board import (
    EMPTY,
    OPEN,
    O,
    X,
    count_marks,
    decode,
    encode,
    outcomes,
    place_values,
)
from tictac.game.game import TABLE_CELLS, Game

# Positions handled at a time, so that 4x4 needs little memory.
CHUNK = 1 << 15


class Successors(NamedTuple):
    """Some open positions with the same side to move, and where each move leads."""

    ids: np.ndarray  # (n,)
    mover: int
    boards: np.ndarray  # (n, cells)
    legal: np.ndarray  # (n, cells)
    children: np.ndarray  # (n, cells) ids; meaningless where the move is not legal


@dataclass(frozen=True, eq=False)
class Positions:
    """Positions in order of their number of marks. A position's id is its place in that order."""

    shape: Game  # the game that they belong to
    codes: np.ndarray
    outcomes: np.ndarray
    starts: np.ndarray  # the first id with 0, 1, ... marks, and then the total
    first: int = X  # who moves when the number of marks is even

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def id_of_code(self) -> np.ndarray:
        """A dense look-up over all codes; -1 where there is no such position."""
        ids = np.full(3**self.shape.cells, -1, np.int32)
        ids[self.codes] = np.arange(len(self), dtype=np.int32)
        return ids

    def ids(self, boards: np.ndarray) -> np.ndarray:
        return self.id_of_code[encode(boards)]

    def boards(self, ids: np.ndarray | slice = slice(None)) -> np.ndarray:
        return decode(self.codes[ids], self.shape.cells)

    def all_boards(self) -> Iterator[np.ndarray]:
        """Every board in order, a chunk at a time."""
        return (self.boards(slice(start, start + CHUNK)) for start in range(0, len(self), CHUNK))

    def layer(self, marks: int) -> np.ndarray:
        return np.arange(self.starts[marks], self.starts[marks + 1])

    def moves_from(self, ids: np.ndarray, marks: int) -> Iterator[Successors]:
        """The moves from those of `ids` that are open. All of them have `marks` marks."""
        mover = _mover(self.first, marks)
        for chunk in _chunks(ids[self.outcomes[ids] == OPEN]):
            boards, children = _expand(self.shape, self.codes[chunk], mover)
            yield Successors(chunk, mover, boards, boards == EMPTY, self.id_of_code[children])

    def backwards(self) -> Iterator[Successors]:
        """The moves from every open position, children always before their parents."""
        for marks in reversed(range(self.shape.cells)):
            yield from self.moves_from(self.layer(marks), marks)

    def save(self, path: Path) -> None:
        arrays = {"codes": self.codes, "outcomes": self.outcomes, "starts": self.starts}
        write_arrays(path, "positions", arrays, board=self.shape.as_keys(), first=self.first)

    @classmethod
    def load(cls, path: Path) -> "Positions":
        arrays, header = read_arrays(path, "positions")
        require_table(Game.from_keys(header["board"]))
        return Positions(Game.from_keys(header["board"]), first=header["first"], **arrays)


def enumerate_positions(game: Game, roots: np.ndarray | None = None, first: int = X) -> Positions:
    """All positions that follow from the boards `roots`; by default, from the empty board."""
    require_table(game)
    if roots is None:
        roots = np.zeros((1, game.cells), np.uint8)
    reached = np.zeros(3**game.cells, bool)
    layers: list[np.ndarray] = []
    ends = []
    for marks in range(game.cells + 1):
        reached[encode(roots[count_marks(roots) == marks])] = True
        codes = np.flatnonzero(reached).astype(np.int32)
        reached[codes] = False
        for chunk in _chunks(codes):
            ends.append(outcomes(game, decode(chunk, game.cells)))
            boards, children = _expand(game, chunk[ends[-1] == OPEN], _mover(first, marks))
            reached[children[boards == EMPTY]] = True
        layers.append(codes)
    starts = np.cumsum([0, *map(len, layers)])
    return Positions(game, np.concatenate(layers), np.concatenate(ends), starts, first)


def require_table(game: Game) -> None:
    if not game.fits_a_table:
        raise InputError(f"this needs a table of every position, which is for at most {TABLE_CELLS} cells, not {game}")


def _mover(first: int, marks: int) -> int:
    return first if marks % 2 == 0 else X + O - first


def _expand(game: Game, codes: np.ndarray, mover: int) -> tuple[np.ndarray, np.ndarray]:
    """The boards, and the code after a move on each cell (unchanged where it is taken)."""
    boards = decode(codes, game.cells)
    return boards, codes[:, None] + (boards == EMPTY) * (mover * place_values(game.cells))


def _chunks(array: np.ndarray) -> Iterator[np.ndarray]:
    return (array[start : start + CHUNK] for start in range(0, len(array), CHUNK))
