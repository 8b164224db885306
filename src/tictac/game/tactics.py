"""Kinds of position, by what the side to move faces."""

import numpy as np

from tictac.game.board import EMPTY, OPEN, Shape, marks_per_line, outcomes, side_to_move, swap_sides

KINDS = ("finished", "win in one", "forced block", "fork available", "quiet")


def kinds(shape: Shape, boards: np.ndarray) -> np.ndarray:
    """For each board, the first of KINDS that fits."""
    movers = side_to_move(boards)
    fits = [
        outcomes(shape, boards) != OPEN,
        _threatens(shape, boards, movers),
        _threatens(shape, boards, swap_sides(movers)),
        _can_fork(shape, boards, movers),
    ]
    return np.select(fits, KINDS[:-1], KINDS[-1])


def _after_each_move(boards: np.ndarray, sides: np.ndarray) -> list[np.ndarray]:
    """One batch per cell; a board whose cell is taken stays as it is."""
    cells = np.arange(boards.shape[1])
    return [np.where((cells == cell) & (boards == EMPTY), sides[:, None], boards) for cell in cells]


def _winning_cells(shape: Shape, boards: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """In how many cells each side could complete a line."""
    wins = [
        (marks_per_line(shape, after, sides) == shape.in_a_row).any(axis=1) for after in _after_each_move(boards, sides)
    ]
    return np.sum(wins, axis=0)


def _threatens(shape: Shape, boards: np.ndarray, sides: np.ndarray) -> np.ndarray:
    return _winning_cells(shape, boards, sides) > 0


def _can_fork(shape: Shape, boards: np.ndarray, sides: np.ndarray) -> np.ndarray:
    forks = [_winning_cells(shape, after, sides) >= 2 for after in _after_each_move(boards, sides)]
    return np.any(forks, axis=0)
