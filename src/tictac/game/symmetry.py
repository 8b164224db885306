"""The turns and reflections of a grid, be it of cells or of pixels."""

import numpy as np

from tictac.game.board import CODED_CELLS, encode, to_text
from tictac.game.game import QUBIC, Game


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
    if game.cells > CODED_CELLS:  # then the first text in the alphabet
        return np.sort([to_text(boards[:, order]) for order in orders], axis=0)[0]
    return np.minimum.reduce([encode(boards[:, order]) for order in orders])


def automorphisms(game: Game) -> np.ndarray:
    """Those of the grid's symmetries, or of Qubic's layers', that take the lines to themselves."""
    orders = symmetries(game.rows, game.cols)
    if game == QUBIC:
        orders = np.array([np.concatenate([order + 16 * layer for layer in range(4)]) for order in symmetries(4, 4)])
    lines = set(map(frozenset, game.lines))
    return np.array(
        [order for order in orders if all(frozenset(order[list(line)].tolist()) in lines for line in lines)]
    )
