"""A game: some cells, and the sets of them that win."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator
from pydantic_core import core_schema

from tictac.core.errors import InputError
from tictac.core.settings import Settings

MAX_SIDE, MAX_LINES = 20, 5000
MAX_CELLS = MAX_SIDE**2
TABLE_CELLS = 16  # the most for which every position can be listed

Lines = tuple[tuple[int, ...], ...]


class GridSettings(Settings):
    """An m,n,k-game: `in_a_row` marks in a straight line win."""

    rows: int = Field(ge=2, le=MAX_SIDE)
    cols: int = Field(ge=2, le=MAX_SIDE)
    in_a_row: int = Field(ge=2)

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if self.in_a_row > max(self.rows, self.cols):
            raise InputError("in_a_row should be at most the longer side")
        return self


class LineSettings(Settings):
    """A game with any winning lines."""

    cells: int = Field(ge=1, le=MAX_CELLS)
    lines: Lines = Field(min_length=1, max_length=MAX_LINES)

    @model_validator(mode="after")
    def _on_the_board(self) -> Self:
        for line in self.lines:
            if not line or len(set(line)) < len(line) or not 0 <= min(line) <= max(line) < self.cells:
                raise InputError(f"the line {list(line)} should be different cells from 0 to {self.cells - 1}")
        return self


@dataclass(frozen=True)
class Game:
    """X and O take empty cells in turn, and the first to hold every cell of a line wins.

    Cells are numbered row by row. A game that is no grid has all its cells in one row, and Qubic has its four
    layers one below the other.
    """

    rows: int
    cols: int
    lines: Lines
    in_a_row: int | None = None  # only if the lines are the grid's straight runs of that length

    @classmethod
    @cache
    def on_grid(cls, rows: int, cols: int, in_a_row: int) -> "Game":
        steps = range(in_a_row)
        lines = tuple(
            tuple((row + down * step) * cols + col + right * step for step in steps)
            for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
            for row in range(rows)
            for col in range(cols)
            if row + down * steps[-1] < rows and 0 <= col + right * steps[-1] < cols
        )
        return cls(rows, cols, lines, in_a_row)

    @classmethod
    def from_keys(cls, keys: Any) -> "Game":
        """From the keys of `GridSettings` or of `LineSettings`, as settings and files hold them."""
        if isinstance(keys, Game):
            return keys
        if keys == "qubic":
            return QUBIC
        if isinstance(keys, dict) and "lines" in keys:
            given = LineSettings.model_validate(keys)
            return cls(1, given.cells, given.lines)
        return cls.on_grid(**GridSettings.model_validate(keys).model_dump())

    def as_keys(self) -> dict[str, Any]:
        if self.in_a_row:
            return {"rows": self.rows, "cols": self.cols, "in_a_row": self.in_a_row}
        return {"cells": self.cells, "lines": self.lines}

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def fits_a_table(self) -> bool:
        return self.cells <= TABLE_CELLS

    @cached_property
    def lines_through(self) -> list[list[int]]:
        """For each cell, the indices of its lines."""
        found: list[list[int]] = [[] for _ in range(self.cells)]
        for index, line in enumerate(self.lines):
            for cell in line:
                found[cell].append(index)
        return found

    @cached_property
    def line_lengths(self) -> np.ndarray:
        return np.array([len(line) for line in self.lines])

    @cached_property
    def line_cells(self) -> np.ndarray:
        """(lines, longest). A shorter line is filled up with the number `cells`, which is no cell's."""
        longest = self.line_lengths.max()
        return np.array([line + (self.cells,) * (longest - len(line)) for line in self.lines])

    @cached_property
    def on_line(self) -> np.ndarray:
        """(lines, cells): 1.0 where the line has the cell."""
        return incidence([self])[0].astype(float)

    def __str__(self) -> str:
        if self == QUBIC:
            return "Qubic"
        if self.in_a_row:
            return f"{self.rows}×{self.cols}, {self.in_a_row} in a row"
        return f"{self.cells} cells with {len(self.lines):,} lines"

    def __hash__(self) -> int:
        return hash((self.rows, self.cols, self.lines[0], self.lines[-1]))  # all the lines would be slow

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        """So that a settings class can have a game among its fields."""
        as_keys = core_schema.plain_serializer_function_ser_schema(cls.as_keys)
        return core_schema.no_info_plain_validator_function(cls.from_keys, serialization=as_keys)


def _qubic() -> Game:
    """Four in a row in a cube of 4×4×4. Along each axis a line rises, falls, or stays at one of four places."""
    courses = [(0, 1, 2, 3), (3, 2, 1, 0), *((place,) * 4 for place in range(4))]
    runs = {
        tuple(sorted({16 * z + 4 * y + x for z, y, x in zip(*axes, strict=True)}))
        for axes in product(courses, repeat=3)
    }
    return Game(16, 4, tuple(sorted(run for run in runs if len(run) == 4)))


CLASSIC, QUBIC = Game.on_grid(3, 3, 3), _qubic()


def incidence(games: Sequence[Game]) -> np.ndarray:
    """(games, lines, cells): 1 where the line has the cell, and all 0 for a line that only pads."""
    on_line = np.zeros((len(games), max(len(g.lines) for g in games), max(g.cells for g in games)), np.uint8)
    for matrix, game in zip(on_line, games, strict=True):
        for row, line in zip(matrix, game.lines, strict=False):
            row[list(line)] = 1
    return on_line
