"""Kinds of position, by what the side to move faces."""

import numpy as np

from tictac.game.board import OPEN, after_each_move, has_line, outcomes, side_to_move, swap_sides
from tictac.game.game import Game

KINDS = ("finished", "win in one", "forced block", "fork available", "quiet")


def kinds(game: Game, boards: np.ndarray) -> np.ndarray:
    """For each board, the first of KINDS that fits."""
    movers = side_to_move(boards)
    fits = [
        outcomes(game, boards) != OPEN,
        _threatens(game, boards, movers),
        _threatens(game, boards, swap_sides(movers)),
        _can_fork(game, boards, movers),
    ]
    return np.select(fits, KINDS[:-1], KINDS[-1])


def _winning_cells(game: Game, boards: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """In how many cells each side could complete a line."""
    wins = [has_line(game, after, sides) for after in after_each_move(boards, sides).swapaxes(0, 1)]
    return np.sum(wins, axis=0)


def _threatens(game: Game, boards: np.ndarray, sides: np.ndarray) -> np.ndarray:
    return _winning_cells(game, boards, sides) > 0


def _can_fork(game: Game, boards: np.ndarray, sides: np.ndarray) -> np.ndarray:
    forks = [_winning_cells(game, after, sides) >= 2 for after in after_each_move(boards, sides).swapaxes(0, 1)]
    return np.any(forks, axis=0)
