"""The paper's rule of thumb for who is winning."""

import numpy as np

from tictac.core.settings import Amount, Settings
from tictac.game.board import TIE, O, X, marks_per_line, outcomes
from tictac.game.game import Game


class Points(Settings):
    turn_bonus: Amount
    one_mark: Amount
    two_marks: Amount
    margin: Amount


def heuristic(game: Game, boards: np.ndarray, movers: np.ndarray, points: Points) -> np.ndarray:
    """The label of each board, given the side to move on it."""
    lead = standings(game, boards, movers, points)
    return np.select([lead > points.margin, lead < -points.margin], [X, O], TIE).astype(np.uint8)


def standings(game: Game, boards: np.ndarray, movers: np.ndarray, points: Points) -> np.ndarray:
    """X's lead in points on each board. It is infinite where a side has won, or is to move and can."""
    length = game.line_cells.shape[1]
    xs, os = marks_per_line(game, boards, X), marks_per_line(game, boards, O)
    xs, os = xs * (os == 0), os * (xs == 0)  # a line that both sides have touched is dead
    # On longer lines each further mark adds as much as the second did.
    worth = points.one_mark + (points.two_marks - points.one_mark) * np.arange(-1, length)
    worth[0] = 0
    x_moves = movers == X
    lead = (worth[xs] - worth[os]).sum(axis=1) + np.where(x_moves, 1, -1) * points.turn_bonus
    can_win = (np.where(x_moves[:, None], xs, os) == length - 1).any(axis=1)
    ends = outcomes(game, boards)
    cases = [ends == X, ends == O, ends == TIE, can_win]
    return np.select(cases, [np.inf, -np.inf, 0, np.where(x_moves, np.inf, -np.inf)], lead)
