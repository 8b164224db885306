"""The graph network of `alphazero`, which values every move of any line game with one set of weights.

It never sees a mark or a board's shape, only how many marks each side still needs on each line.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from tictac.game.board import EMPTY
from tictac.game.game import Game
from tictac.graph.cpu_forward import WIDTH, Weights, forward
from tictac.graph.message_passing import MessagePassingLayer
from tictac.graph.open_graph import MOST_NEEDED, Links, OpenGraph

ActionValues = Callable[[np.ndarray], np.ndarray]
_LINES_AT_ONCE = 1 << 17


class _WithNeeds(NamedTuple):
    """The graph, on which each line adds its own input to what it hears from its cells."""

    graph: OpenGraph
    inputs: Tensor  # (lines, width)

    def sum_per_line(self, cells: Tensor) -> Tensor:
        return self.graph.sum_per_line(cells) + self.inputs

    def sum_per_cell(self, lines: Tensor) -> Tensor:
        return self.graph.sum_per_cell(lines)

    def maximum(self, lines: Tensor) -> Tensor:
        return self.graph.maximum(lines)

    def to_its_cells(self, boards: Tensor) -> Tensor:
        return self.graph.to_its_cells(boards)


class AnyBoardNetwork(nn.Module):
    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.to_lines, self.to_cells = nn.Linear(2 * MOST_NEEDED, width, bias=False), nn.Linear(2 * MOST_NEEDED, width)
        self.layers = nn.ModuleList(MessagePassingLayer(width) for _ in range(layers))
        self.value = nn.Linear(width, 1)
        nn.init.normal_(self.to_lines.weight, std=2)  # as loud as the sum of a line's cells
        nn.init.zeros_(self.value.weight)  # every move starts at about a draw

    def forward(self, game: Game, boards: np.ndarray) -> Tensor:
        """The mover's value of a move on each empty cell of the boards, in order: (empty cells,)."""
        graph = OpenGraph.of(game, boards, self.value.weight.device)
        wiring = _WithNeeds(graph, self.to_lines(graph.needs))
        cells = self.to_cells(graph.sum_per_cell(graph.needs))  # (empty cells, width)
        for layer in self.layers:
            cells = layer(cells, wiring)
        return self.value(cells)[:, 0]

    def action_values(self, game: Game) -> ActionValues:
        """A function from open boards to float32 (n, cells), from -1 to 1, and -inf on the taken cells.

        Ask for a new one after the weights have changed.
        """
        weights = self._for_the_cpu() if self.value.weight.is_cpu and self.value.in_features == WIDTH else None

        def values_of(boards: np.ndarray) -> np.ndarray:
            values, step = np.full(boards.shape, -np.inf, np.float32), _LINES_AT_ONCE // len(game.lines)
            for start in range(0, len(boards), step):
                some = boards[start : start + step]
                with torch.inference_mode():
                    found = forward(weights, *Links.of(game, some)) if weights else self(game, some).cpu().numpy()
                values[start : start + step][some == EMPTY] = found.clip(-1, 1)
            return values

        return values_of

    @torch.no_grad()
    def _for_the_cpu(self) -> Weights:
        parts: list[Any] = [part for layer in self.layers for part in layer.children()]
        tensors = (
            self.to_lines.weight.T,
            self.to_cells.weight.T,
            self.to_cells.bias,
            torch.stack([part.weight for part in parts]).mT.unflatten(0, (len(self.layers), -1)),
            torch.stack([part.bias for part in parts]).unflatten(0, (len(self.layers), -1)),
            self.value.weight[0],
            self.value.bias,
        )
        return Weights(*(np.array(each.detach().numpy(), order="C") for each in tensors))
