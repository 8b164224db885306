"""A message-passing layer (Gilmer and others, 2017) on the graph that joins each line to its cells.

A network's stack of them is called `rounds`, in its settings and in the names of its stored weights.
"""

from typing import Protocol

from torch import Tensor, nn
from torch.nn.functional import layer_norm


class Wiring(Protocol):
    """Which cells form lines. It alone knows how a batch is laid out; the last axis is always the width."""

    def sum_per_line(self, cells: Tensor) -> Tensor: ...
    def sum_per_cell(self, lines: Tensor) -> Tensor: ...
    def maximum(self, lines: Tensor) -> Tensor: ...
    def to_its_cells(self, boards: Tensor) -> Tensor: ...


class MessagePassingLayer(nn.Module):
    """Each line reads its cells, and then each cell reads its lines and the board as a whole."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.to_line, self.from_lines, self.from_self, self.from_board, self.out = (
            nn.Linear(width, width) for _ in range(5)
        )

    def forward(self, cells: Tensor, wiring: Wiring) -> Tensor:
        normed = layer_norm(cells, cells.shape[-1:])
        lines = self.to_line(wiring.sum_per_line(normed)).relu()  # a state per line
        heard = self.from_lines(wiring.sum_per_cell(lines))  # one per cell
        # A maximum says "there is such a line somewhere", which means the same on a board of any size.
        board = wiring.to_its_cells(self.from_board(wiring.maximum(lines)))
        return cells + self.out((self.from_self(normed) + heard + board).relu())
