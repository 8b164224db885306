"""The rules, as pure functions on batches of boards.

A batch of boards is a uint8 array (n, cells), from games in which X moved first. A board's code reads its cells as
base-3 digits, cell 0 the least significant.
"""

from functools import cache

import numpy as np

from tictac.core.errors import InputError
from tictac.game.game import Game

EMPTY = TIE = 0
O = 1  # noqa: E741
X = 2
OPEN = 3  # the outcome of a game that goes on
SYMBOLS = ".OX"
CODED_CELLS = 39
LABEL_NAMES = ("tie", "O", "X")


def empty_boards(game: Game, count: int = 1) -> np.ndarray:
    return np.zeros((count, game.cells), np.uint8)


def play(boards: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """New boards, on each of which the side to move has taken that cell."""
    after = boards.copy()
    after[np.arange(len(boards)), cells] = side_to_move(boards)
    return after


def after_each_move(boards: np.ndarray, movers: np.ndarray) -> np.ndarray:
    """The board after a move on each cell, unchanged where that is taken: (n, cells, cells)."""
    placed = np.eye(boards.shape[1], dtype=np.uint8) * movers[:, None, None]
    return boards[:, None] + placed * (boards == EMPTY)[:, None]


def marks_per_line(game: Game, boards: np.ndarray, side: int | np.ndarray) -> np.ndarray:
    """How many marks `side` (one for all boards, or one each) has on each line: (n, lines)."""
    owned = np.zeros(
        (game.cells + 1, len(boards)), np.min_scalar_type(game.line_cells.shape[1])
    )  # the last row is for the filling of short lines
    owned[:-1] = side == boards.T
    first, *others = game.line_cells.T
    return sum((owned[cells] for cells in others), owned[first]).T


def has_line(game: Game, boards: np.ndarray, side: int | np.ndarray) -> np.ndarray:
    return (marks_per_line(game, boards, side) == game.line_lengths).any(axis=1)


def outcomes(game: Game, boards: np.ndarray) -> np.ndarray:
    """X, O or TIE for a finished game, else OPEN."""
    ends = [has_line(game, boards, X), has_line(game, boards, O), boards.all(axis=1)]
    return np.select(ends, [X, O, TIE], OPEN).astype(np.uint8)


def count_marks(boards: np.ndarray) -> np.ndarray:
    return np.count_nonzero(boards, axis=-1)


def side_to_move(boards: np.ndarray) -> np.ndarray:
    return (X - count_marks(boards) % 2).astype(np.uint8)


def moves_needed(game: Game, boards: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """How many more marks each side needs on each line: (n, lines). It is -1 where the other side has blocked it."""
    blocked = marks_per_line(game, boards, swap_sides(sides)) > 0
    return np.where(blocked, -1, game.line_lengths.astype(np.int16) - marks_per_line(game, boards, sides))


def swap_sides(marks: np.ndarray) -> np.ndarray:
    """Turn X into O and O into X, in boards, sides or labels."""
    return np.array([EMPTY, X, O], np.uint8)[marks]


def place_values(cells: int) -> np.ndarray:
    if cells > CODED_CELLS:
        raise InputError(f"a board of {cells} cells has no code, since 64 bits hold those of at most {CODED_CELLS}")
    return 3 ** np.arange(cells, dtype=np.int32 if 3**cells < 2**31 else np.int64)


def encode(boards: np.ndarray) -> np.ndarray:
    return np.einsum("...c,c->...", boards, place_values(boards.shape[-1]))


def board_keys(boards: np.ndarray) -> np.ndarray:
    """Something to sort and compare for each board: its code, or on a large board two bits per cell."""
    if boards.shape[1] <= CODED_CELLS:
        return encode(boards)
    packed = np.packbits(np.concatenate([boards == X, boards == O], axis=1), axis=1)
    return np.ascontiguousarray(packed).view(f"S{packed.shape[1]}")[:, 0]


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


def draw_cells(weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A cell from each row of `weights` (n, cells), as likely as its weight is large."""
    is_even = weights.dtype == bool
    totals = np.ascontiguousarray(weights.T).cumsum(
        axis=0, dtype=np.int16 if is_even else float
    )  # (cells, n), which is quicker
    picks = rng.integers(totals[-1]) if is_even else rng.random(len(weights)) * totals[-1]
    return (totals <= picks).sum(axis=0)
