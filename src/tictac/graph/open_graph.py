"""The sparse graph of `links.py` in torch, with the sums along its edges."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from tictac.core.compiled import compiled
from tictac.graph.links import UNMARKED_NEEDS, Links


class Groups(NamedTuple):
    """Lists of rows, laid end to end."""

    rows: Tensor
    starts: Tensor  # (groups,)


class _SumOfGroups(torch.autograd.Function):
    """The gradient of a sparse sum is the sum the other way round. torch's own would sort the rows at every call."""

    @staticmethod
    def forward(context: Any, states: Tensor, groups: Groups, transposed: Groups) -> Tensor:
        context.transposed = transposed
        return embedding_bag(groups.rows, states.detach(), groups.starts, mode="sum")

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        rows, starts = context.transposed
        return embedding_bag(rows, gradient.contiguous(), starts, mode="sum"), None, None


class OpenGraph(NamedTuple):
    """The links as torch needs them, in both directions."""

    needs: Tensor
    left_out_needs: Tensor  # (nodes, 2 * MOST_NEEDED): summed over the lines of each that are not in the graph
    node_of_cell: Tensor
    cells_of_line: Groups
    lines_of_cell: Groups
    lines_of_board: Groups
    cells_of_board: Groups
    board_of_cell: Groups

    @classmethod
    def of(cls, links: Links, device: torch.device) -> "OpenGraph":
        lines, cells = np.arange(len(links.needs)), np.arange(links.first_nodes[-1])
        groups = [
            (links.nodes_of_lines, links.line_starts[:-1]),
            _transposed(links.nodes_of_lines, links.line_starts, len(cells)),
            (lines, links.first_lines[:-1]),
            (cells, links.first_nodes[:-1]),
            (np.arange(len(links.first_nodes) - 1).repeat(np.diff(links.first_nodes)), cells),
        ]
        on_device = partial(torch.as_tensor, device=device)
        return cls(
            on_device(links.needs),
            on_device(np.outer(links.unmarked, UNMARKED_NEEDS)),
            on_device(links.node_of_cell),
            *(Groups(*map(on_device, each)) for each in groups),
        )

    def sum_per_line(self, cells: Tensor) -> Tensor:
        return _SumOfGroups.apply(cells, self.cells_of_line, self.lines_of_cell)

    def sum_per_cell(self, lines: Tensor) -> Tensor:
        return _SumOfGroups.apply(lines, self.lines_of_cell, self.cells_of_line)

    def maximum(self, lines: Tensor) -> Tensor:
        return embedding_bag(self.lines_of_board.rows, lines, self.lines_of_board.starts, mode="max")

    def to_its_cells(self, boards: Tensor) -> Tensor:
        return _SumOfGroups.apply(boards, self.board_of_cell, self.cells_of_board)


@compiled()
def _transposed(rows: np.ndarray, starts: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each of `count` rows, the groups that hold it. This is a counting sort."""
    groups, places = np.empty_like(rows), np.zeros(count, np.int64)
    for row in rows:
        places[row] += 1
    places = np.cumsum(places)  # the ends, which become the starts as each list is filled from the back
    for group in range(len(starts) - 1):
        for row in rows[starts[group] : starts[group + 1]]:
            places[row] -= 1
            groups[places[row]] = group
    return groups, places
