"""How long a game lasts under perfect play, if the winner hurries and the loser holds out."""

from functools import cache

import numpy as np

from tictac.game.board import Shape
from tictac.game.positions import Moves, Positions
from tictac.game.solver import solved, worth_to


def moves_to_end(positions: Positions, labels: np.ndarray) -> np.ndarray:
    """For every position, the moves of both sides that are still to come. A draw fills the board."""
    distances = np.zeros(len(positions), np.uint8)
    for moves in positions.backwards():
        merits = np.where(moves.legal, merit(moves.mover, labels[moves.children], distances[moves.children]), -np.inf)
        best_children = np.take_along_axis(moves.children, merits.argmax(axis=1, keepdims=True), axis=1)
        distances[moves.ids] = distances[best_children[:, 0]] + 1
    return distances


def merit(side: int | np.ndarray, labels: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """What positions are worth to `side`: 1/n for a win on the nth move, counting the one that led here, and -1/n
    for such a loss. So a quick win ranks above a slow one, and a slow loss above a quick one."""
    return worth_to(side, labels) / (distances + np.float32(1))


def quickest_moves(moves: Moves, labels: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """Which moves keep both the result and the length of the game: (n, cells)."""
    same_result = labels[moves.children] == labels[moves.ids, None]
    return moves.legal & same_result & (distances[moves.children] + 1 == distances[moves.ids, None])


@cache
def solved_distances(shape: Shape) -> np.ndarray:
    return moves_to_end(*solved(shape))
