"""A board as PettingZoo's own tic-tac-toe shows it to an agent."""

import numpy as np

from tictac.game.board import EMPTY, O, Shape, X

AGENT_NAMES = {X: "player_1", O: "player_2"}

Observation = dict[str, np.ndarray]


def planes(shape: Shape, board: np.ndarray, side: int) -> np.ndarray:
    """int8 (rows, cols, 2): that side's own marks, and then the other's."""
    return np.stack([board == side, board == X + O - side], -1).reshape(shape.rows, shape.cols, 2).astype(np.int8)


def observe(shape: Shape, board: np.ndarray, side: int) -> Observation:
    return {"observation": planes(shape, board, side), "action_mask": (board == EMPTY).astype(np.int8)}
