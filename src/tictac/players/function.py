"""A player written as a plain function."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from tictac.agents.player import Player
from tictac.core.errors import InputError
from tictac.game.board import SYMBOLS, side_to_move, to_text

AgentFunction = Callable[[str, str], int | Iterable[int]]


@dataclass(frozen=True, eq=False)
class FunctionPlayer(Player):
    function: AgentFunction

    def values(self, boards: np.ndarray) -> np.ndarray:
        values = np.zeros(boards.shape)
        for row, board, side in zip(values, to_text(boards).tolist(), side_to_move(boards), strict=True):
            answer = self.function(board, SYMBOLS[side])
            cells = list(answer) if isinstance(answer, Iterable) else [answer]
            free = [cell for cell, mark in enumerate(board) if mark == "."]
            if not cells or not all(isinstance(cell, Integral) and cell in free for cell in cells):
                raise InputError(f"on {board} the agent chose {answer!r}; the empty cells are {free}")
            row[cells] = 1
        return values
