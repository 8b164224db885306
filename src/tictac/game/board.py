"""The rules, for any rows x cols x in_a_row, and for any other set of winning lines.

A batch of boards is a uint8 array (n, cells), row by row. A board's code reads its cells as
base-3 digits, cell 0 the least significant.
"""

from functools import cache
from typing import Self, TypeVar

import numpy as np
from pydantic import Field, model_validator

from tictac.core.settings import Settings

EMPTY = TIE = 0
O = 1  # noqa: E741
X = 2
OPEN = 3  # the outcome of a game that goes on
SYMBOLS = ".OX"
LABEL_NAMES = ("tie", "O", "X")
MAX_CELLS = 16


class Shape(Settings):
    rows: int = Field(ge=2)
    cols: int = Field(ge=2)
    in_a_row: int = Field(ge=2)

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if self.cells > MAX_CELLS:
            raise ValueError(f"rows x cols should be at most {MAX_CELLS} cells")
        if self.in_a_row > max(self.rows, self.cols):
            raise ValueError("in_a_row should be at most the longer side")
        return self

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    def __str__(self) -> str:
        return f"{self.rows}×{self.cols}, {self.in_a_row} in a row"


CLASSIC = Shape(rows=3, cols=3, in_a_row=3)


class LineGame(Settings):
    """The sides take cells in turn, and the first to hold a whole line wins. A line is any set of cells."""

    cells: int = Field(ge=1, le=MAX_CELLS)
    lines: tuple[tuple[int, ...], ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _on_the_board(self) -> Self:
        for line in self.lines:
            if not line or len(set(line)) < len(line) or not set(line) <= set(range(self.cells)):
                raise ValueError(f"the line {list(line)} should be different cells from 0 to {self.cells - 1}")
        return self

    @classmethod
    def of(cls, shape: Shape) -> Self:
        return cls(cells=shape.cells, lines=lines(shape).tolist())


Game = TypeVar("Game", Shape, LineGame)


@cache
def lines(shape: Shape) -> np.ndarray:
    """The cells of every winning line: (lines, in_a_row)."""
    steps = range(shape.in_a_row)
    return np.array(
        [
            [(row + down * step) * shape.cols + col + right * step for step in steps]
            for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
            for row in range(shape.rows)
            for col in range(shape.cols)
            if row + down * steps[-1] < shape.rows and 0 <= col + right * steps[-1] < shape.cols
        ]
    )


def marks_per_line(shape: Shape, boards: np.ndarray, side: int | np.ndarray) -> np.ndarray:
    """How many marks `side` (one for all boards, or one each) has on each line: (n, lines)."""
    owned = (boards == np.reshape(side, (-1, 1))).view(np.uint8)
    return np.add.reduce([owned[:, cells] for cells in lines(shape).T], dtype=np.uint8)


def has_line(shape: Game, boards: np.ndarray, side: int) -> np.ndarray:
    if isinstance(shape, LineGame):  # its lines may differ in length, so each is a number with a bit per cell
        masks = np.array([sum(1 << cell for cell in line) for line in shape.lines])
        owned = (boards == side) @ (1 << np.arange(shape.cells))
        return (owned[:, None] & masks == masks).any(axis=1)
    return (marks_per_line(shape, boards, side) == shape.in_a_row).any(axis=1)


def outcomes(shape: Game, boards: np.ndarray) -> np.ndarray:
    """X, O or TIE for a finished game, else OPEN."""
    ends = [has_line(shape, boards, X), has_line(shape, boards, O), boards.all(axis=1)]
    return np.select(ends, [X, O, TIE], OPEN).astype(np.uint8)


def count_marks(boards: np.ndarray) -> np.ndarray:
    return np.count_nonzero(boards, axis=-1)


def side_to_move(boards: np.ndarray) -> np.ndarray:
    return (X - count_marks(boards) % 2).astype(np.uint8)


def swap_sides(marks: np.ndarray) -> np.ndarray:
    """Turn X into O and O into X, in boards, sides or labels."""
    return np.array([EMPTY, X, O], np.uint8)[marks]


def place_values(cells: int) -> np.ndarray:
    return 3 ** np.arange(cells, dtype=np.int32)


def encode(boards: np.ndarray) -> np.ndarray:
    return np.einsum("...c,c->...", boards, place_values(boards.shape[-1]))


@cache
def _digits(cells: int) -> np.ndarray:
    return (np.arange(3**cells)[:, None] // place_values(cells) % 3).astype(np.uint8)


def decode(codes: np.ndarray, cells: int) -> np.ndarray:
    # Two table look-ups are far quicker than a division per cell.
    half = cells // 2
    high, low = np.divmod(codes, 3**half)
    return np.concatenate([_digits(half).take(low, 0), _digits(cells - half).take(high, 0)], -1)


def to_text(boards: np.ndarray) -> np.ndarray:
    """Each board as a string such as 'XO..X...O'."""
    letters = np.frombuffer(SYMBOLS.encode(), np.uint8)[boards]
    return np.ascontiguousarray(letters).view(f"S{boards.shape[-1]}")[..., 0].astype(str)


def from_text(*texts: str) -> np.ndarray:
    return np.array([[SYMBOLS.index(symbol) for symbol in text] for text in texts], np.uint8)
