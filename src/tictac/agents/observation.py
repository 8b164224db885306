"""A board as PettingZoo's own tic-tac-toe shows it to an agent."""

import numpy as np

from tictac.game.board import EMPTY, O, X
from tictac.game.game import Game

AGENT_NAMES = {X: "player_1", O: "player_2"}

Observation = dict[str, np.ndarray]


def planes(game: Game, board: np.ndarray, side: int) -> np.ndarray:
    """int8 (rows, cols, 2): that side's own marks, and then the other's."""
    return np.stack([board == side, board == X + O - side], -1).reshape(game.rows, game.cols, 2).astype(np.int8)


def observe(game: Game, board: np.ndarray, side: int) -> Observation:
    return {"observation": planes(game, board, side), "action_mask": (board == EMPTY).astype(np.int8)}
