"""The graph network of `alphazero`, which values every move of any line game with one set of weights.

It never sees a mark or a board's shape, only how many marks each side still needs on each line.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from tictac.game.game import Game
from tictac.graph.cpu_forward import WIDTH
from tictac.graph.cpu_network import ActionValues, CpuNetwork, as_action_values
from tictac.graph.links import MOST_NEEDED, Links
from tictac.graph.message_passing import MessagePassingLayer
from tictac.graph.open_graph import OpenGraph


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
    def __init__(self, width: int, layers: int, *, skips_unmarked: bool = True) -> None:
        """`links.py` says which lines it skips. A network has to play as it was trained, so its file records this."""
        super().__init__()
        self.skips_unmarked = skips_unmarked
        self.to_lines, self.to_cells = nn.Linear(2 * MOST_NEEDED, width, bias=False), nn.Linear(2 * MOST_NEEDED, width)
        self.layers = nn.ModuleList(MessagePassingLayer(width) for _ in range(layers))
        self.value = nn.Linear(width, 1)
        nn.init.normal_(self.to_lines.weight, std=2)  # as loud as the sum of a line's cells
        nn.init.zeros_(self.value.weight)  # every move starts at about a draw

    def forward(self, game: Game, boards: np.ndarray) -> Tensor:
        """The mover's value of a move on each empty cell of the boards, in order: (empty cells,)."""
        graph = OpenGraph.of(Links.of(game, boards, self.skips_unmarked), self.value.weight.device)
        wiring = _WithNeeds(graph, self.to_lines(graph.needs))
        cells = self.to_cells(graph.sum_per_cell(graph.needs) + graph.left_out_needs)  # (nodes, width)
        for layer in self.layers:
            cells = layer(cells, wiring)
        return self.value(cells)[:, 0].index_select(0, graph.node_of_cell)

    def action_values(self, game: Game) -> ActionValues:
        """Ask for a new one after the weights have changed."""
        if self.value.weight.is_cpu and self.value.in_features == WIDTH:
            arrays = {name: weight.detach().numpy() for name, weight in self.named_parameters()}
            return CpuNetwork(arrays, len(self.layers), self.skips_unmarked).action_values(game)
        return as_action_values(game, torch.inference_mode()(lambda boards: self(game, boards).cpu().numpy()))
