"""Games as graphs: which cells lie on which lines."""

from collections.abc import Sequence

import numpy as np

from tictac.game.game import Game

NO_CELL = 3  # pads a board that has fewer cells than the largest


def incidence(games: Sequence[Game]) -> np.ndarray:
    """(games, lines, cells): 1 where the line has the cell, and all 0 for a line that only pads."""
    on_line = np.zeros((len(games), max(len(g.lines) for g in games), max(g.cells for g in games)), np.uint8)
    for matrix, game in zip(on_line, games, strict=True):
        for row, line in zip(matrix, game.lines, strict=False):
            row[list(line)] = 1
    return on_line
