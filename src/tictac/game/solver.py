"""Exact results under perfect play, by backward induction."""

from functools import cache

import numpy as np

from tictac.game.board import TIE, Game, O, X
from tictac.game.positions import Moves, Positions, enumerate_positions


def worth_to(side: int | np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Labels as 1 for a win of `side`, 0 for a tie and -1 for a loss."""
    return (labels == side).astype(np.int8) - (labels == X + O - side)


def minimax(positions: Positions) -> np.ndarray:
    """The label (TIE, O or X) of every position when both sides play perfectly."""
    labels = positions.outcomes.copy()
    for moves in positions.backwards():
        by_worth = np.array([X + O - moves.mover, TIE, moves.mover], np.uint8)
        labels[moves.ids] = by_worth[_move_worths(moves, labels).max(axis=1) + 1]
    return labels


def optimal_moves(moves: Moves, labels: np.ndarray) -> np.ndarray:
    """Which moves keep the result that minimax promises: (n, cells)."""
    return moves.legal & (labels[moves.children] == labels[moves.ids, None])


@cache
def solved(shape: Game) -> tuple[Positions, np.ndarray]:
    """The positions of a board and their minimax labels, computed once."""
    positions = enumerate_positions(shape)
    return positions, minimax(positions)


def _move_worths(moves: Moves, labels: np.ndarray) -> np.ndarray:
    return np.where(moves.legal, worth_to(moves.mover, labels[moves.children]), -1)
