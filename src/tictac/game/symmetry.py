"""The turns and reflections of a grid, be it of cells or of pixels."""

import numpy as np

from tictac.game.board import encode
from tictac.game.game import Game


def symmetries(rows: int, cols: int) -> np.ndarray:
    """Index permutations, the identity first: 8 for a square, otherwise 4."""
    grid = np.arange(rows * cols).reshape(rows, cols)
    views = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    if rows == cols:
        views += [view.T for view in views]
    return np.array([view.ravel() for view in views])


def symmetry_classes(game: Game, boards: np.ndarray) -> np.ndarray:
    """The smallest code among each board's mirror images, which names its class."""
    orders = symmetries(game.rows, game.cols)
    return np.minimum.reduce([encode(boards[:, order]) for order in orders])
