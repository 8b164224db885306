"""The deep Q-learner's graph neural network, which gives the move on every cell a value.

All cells share their weights, and so do all lines. So what it learns about one line holds for every other, and a
turned or mirrored board gets the turned or mirrored answer without any augmentation.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from tictac.game.game import Game, incidence
from tictac.graph.message_passing import MessagePassingLayer


class _OneGame(NamedTuple):
    """Cells come first, as (cells, n, width), so that a sum over a line is one matrix product for the whole batch."""

    on_line: Tensor  # (lines, cells)

    def sum_per_line(self, cells: Tensor) -> Tensor:
        return _sum_over(self.on_line, cells)  # (lines, n, width)

    def sum_per_cell(self, lines: Tensor) -> Tensor:
        return _sum_over(self.on_line.T, lines)  # (cells, n, width)

    def maximum(self, lines: Tensor) -> Tensor:
        return lines.amax(0)  # (n, width)

    def to_its_cells(self, boards: Tensor) -> Tensor:
        return boards  # by broadcasting


class QNetwork(nn.Module):
    """From boards (n, cells) as the mover sees them to the value of a move on each cell: (n, cells)."""

    on_line: Tensor

    def __init__(self, game: Game, width: int, rounds: int) -> None:
        super().__init__()
        on_line = torch.as_tensor(incidence([game])[0]).float()
        self.register_buffer("on_line", on_line, persistent=False)  # (lines, cells): 1 where the line has the cell
        self.marks = nn.Linear(3, width)
        self.rounds = nn.ModuleList(MessagePassingLayer(width) for _ in range(rounds))
        self.value = nn.Linear(width, 1)
        nn.init.zeros_(self.value.weight)  # every move starts at about a draw

    def forward(self, boards: Tensor) -> Tensor:
        cells = self.marks(nn.functional.one_hot(boards.T.long(), 3).float())  # (cells, n, width)
        for layer in self.rounds:
            cells = layer(cells, _OneGame(self.on_line))
        return self.value(cells).squeeze(-1).T


def _sum_over(members: Tensor, states: Tensor) -> Tensor:
    """(groups, items) of 0 and 1, and (items, n, width), to each group's sum: (groups, n, width)."""
    return (members @ states.flatten(1)).unflatten(1, states.shape[1:])
