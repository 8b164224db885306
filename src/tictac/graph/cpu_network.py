"""The network of `alphazero` as the search asks it on a CPU. It needs no torch."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from tictac.core.tensor_file import Arrays
from tictac.game.board import EMPTY
from tictac.game.game import Game
from tictac.graph.cpu_forward import Weights, forward
from tictac.graph.links import UNMARKED_NEEDS, Links

ActionValues = Callable[[np.ndarray], np.ndarray]  # open boards to float32 (n, cells): -1 to 1, and -inf if taken
_LINES_AT_ONCE = 1 << 17
_PARTS = ("to_line", "from_lines", "from_self", "from_board", "out")  # of a layer, in the order of `cpu_forward`


class ValuesMoves(Protocol):
    def action_values(self, game: Game) -> ActionValues: ...


class CpuNetwork:
    def __init__(self, arrays: Arrays, layers: int, skips_unmarked: bool) -> None:
        """`arrays` are the weights of an `AnyBoardNetwork`, by their names there."""

        def of_all_layers(kind: str) -> np.ndarray:
            return np.array([[arrays[f"layers.{layer}.{part}.{kind}"].T for part in _PARTS] for layer in range(layers)])

        to_cells = arrays["to_cells.weight"].T
        inputs = arrays["to_lines.weight"].T, to_cells, UNMARKED_NEEDS @ to_cells, arrays["to_cells.bias"]
        output = arrays["value.weight"][0], arrays["value.bias"]
        in_order = (*inputs, of_all_layers("weight"), of_all_layers("bias"), *output)
        self._weights = Weights(*(np.array(each, order="C") for each in in_order))
        self._skips_unmarked = skips_unmarked

    def action_values(self, game: Game) -> ActionValues:
        def of_empty_cells(boards: np.ndarray) -> np.ndarray:
            return forward(self._weights, *Links.of(game, boards, self._skips_unmarked))

        return as_action_values(game, of_empty_cells)


def as_action_values(game: Game, of_empty_cells: Callable[[np.ndarray], np.ndarray]) -> ActionValues:
    """From a function that gives a value for each empty cell of some boards, in order."""

    def values_of(boards: np.ndarray) -> np.ndarray:
        values, step = np.full(boards.shape, -np.inf, np.float32), _LINES_AT_ONCE // len(game.lines)
        for start in range(0, len(boards), step):
            some = boards[start : start + step]
            values[start : start + step][some == EMPTY] = of_empty_cells(some).clip(-1, 1)
        return values

    return values_of
