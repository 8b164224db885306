"""The published models of junxiaosong/AlphaZero_Gomoku, played by its own search from a clone of it."""

import pickle
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from tictac.game.board import from_text
from tictac.game.game import Game
from tictac.game.plausible import urgency

PLAYOUTS, C_PUCT = 400, 5  # as in its human_play.py


class _ArraysOnly(pickle.Unpickler):
    """A pickle may call any function that it names, so only those that build an array are given out."""

    def find_class(self, module: str, name: str) -> Any:
        builders = {"_reconstruct": np.zeros(0).__reduce__()[0], "ndarray": np.ndarray, "dtype": np.dtype}
        if module not in ("numpy", "numpy.core.multiarray") or name not in builders:
            raise pickle.UnpicklingError(f"{module}.{name} is no part of an array")
        return builders[name]


class Peer:
    """An agent function. The peer's network also sees the last move, which a board alone does not tell."""

    def __init__(self, clone: Path, side: int, in_a_row: int) -> None:
        sys.path.insert(0, str(clone))
        with (clone / f"best_policy_{side}_{side}_{in_a_row}.model").open("rb") as file:
            weights = _ArraysOnly(file, encoding="bytes").load()
        self.network = import_module("policy_value_net_numpy").PolicyValueNetNumpy(side, side, weights)
        self.board = import_module("game").Board(width=side, height=side, n_in_row=in_a_row)
        self.game = Game.on_grid(side, side, in_a_row)
        self.left_behind = {"." * side**2}  # the boards after its own moves

    def __call__(self, board: str, side: str) -> int:
        self.board.init_board()
        self.board.states = {cell: 1 + (mark == "O") for cell, mark in enumerate(board) if mark != "."}
        self.board.availables = [cell for cell, mark in enumerate(board) if mark == "."]
        self.board.current_player, self.board.last_move = 1 + (side == "O"), self._last_move(board, side)
        search = import_module("mcts_alphaZero").MCTS(self.network.policy_value_fn, C_PUCT, PLAYOUTS)
        cells, chances = search.get_move_probs(self.board)
        cell = int(cells[np.argmax(chances)])
        self.left_behind.add(board[:cell] + side + board[cell + 1 :])
        return cell

    def _last_move(self, board: str, side: str) -> int:
        """In a game, the true one. In a test position, the other side's mark that was most urgent to make."""
        before = {
            cell: board[:cell] + "." + board[cell + 1 :] for cell, mark in enumerate(board) if mark not in (".", side)
        }

        def likelihood(cell: int) -> tuple[bool, float]:
            return before[cell] in self.left_behind, urgency(self.game, from_text(before[cell]))[0, cell]

        return max(before, key=likelihood, default=-1)
