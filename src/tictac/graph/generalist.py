"""The generalist's graph neural network, for any line game. It is told which cells form lines.

No weight belongs to a particular cell or line, so the same weights fit a game of any size, and renumbering the cells
changes nothing. It is one forward pass of a fixed number of rounds: it builds no other position and looks nothing up.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, one_hot

from tictac.graph.message_passing import MessagePassingLayer

NO_CELL = 3  # pads a board that has fewer cells than the largest


class GeneralistOutputs(NamedTuple):
    """Logits for a tie, a loss and a win of the side to move."""

    verdict: Tensor  # (n, 3)
    moves: Tensor  # (n, cells, 3) after a move on each cell; these are for an auxiliary loss


class _AGameEach(NamedTuple):
    """Every position of a batch (n, cells, width) has lines of its own."""

    on_line: Tensor  # (n, lines, cells)
    live: Tensor  # (n, lines, 1): 0 for a line that only pads

    def sum_per_line(self, cells: Tensor) -> Tensor:
        return self.on_line @ cells  # (n, lines, width)

    def sum_per_cell(self, lines: Tensor) -> Tensor:
        return self.on_line.mT @ lines  # (n, cells, width)

    def maximum(self, lines: Tensor) -> Tensor:
        return (lines * self.live).amax(1, keepdim=True)  # (n, 1, width)

    def to_its_cells(self, boards: Tensor) -> Tensor:
        return boards  # by broadcasting


class Generalist(nn.Module):
    def __init__(self, width: int, rounds: int) -> None:
        super().__init__()
        self.marks = nn.Linear(4, width)
        self.rounds = nn.ModuleList(MessagePassingLayer(width) for _ in range(rounds))
        self.verdict = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 3))
        self.moves = nn.Linear(width, 3)

    def forward(self, views: Tensor, on_line: Tensor) -> GeneralistOutputs:
        """`views` (n, cells) name the side to move X, and `on_line` (n, lines, cells) is each one's `incidence`."""
        on_line = on_line.float()
        wiring = _AGameEach(on_line, live=on_line.amax(2, keepdim=True))
        cells = self.marks(one_hot(views.long(), 4).float())
        for layer in self.rounds:
            cells = layer(cells, wiring)
        cells = layer_norm(cells, cells.shape[-1:])
        best = cells.masked_fill((views == NO_CELL)[..., None], -torch.inf).amax(1)  # (n, width)
        return GeneralistOutputs(self.verdict(best), self.moves(cells))
