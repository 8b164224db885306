"""Kinds of position, by what the side to move faces."""

import numpy as np

from tictac.game.board import EMPTY, OPEN, moves_needed, outcomes, side_to_move, swap_sides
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


def _threatens(game: Game, boards: np.ndarray, sides: np.ndarray) -> np.ndarray:
    return (moves_needed(game, boards, sides) == 1).any(axis=1)


def _can_fork(game: Game, boards: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """Whether one move would leave two different cells in which to complete a line."""
    two_short, on_line = (moves_needed(game, boards, sides) == 2).astype(float), game.on_line
    is_empty, found = boards == EMPTY, np.zeros(len(boards), bool)
    for cell, lines in enumerate(game.lines_through):
        on_those = (two_short[:, lines] @ on_line[lines] > 0) & is_empty  # (n, cells), this cell among them
        found |= is_empty[:, cell] & (on_those.sum(axis=1) >= 3)
    return found
