"""What is left of a batch of positions as one sparse graph: its empty cells, and the lines that can still be won.

Taken cells and blocked lines no longer matter, so they cost nothing. The work grows with the number of lines, and not
with lines times cells, which is what makes 19×19 affordable.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from numba import njit
from torch import Tensor
from torch.nn.functional import embedding_bag

from tictac.game.board import side_to_move
from tictac.game.game import Game

MOST_NEEDED = 5  # a line that needs more marks looks like one that needs this many


class Links(NamedTuple):
    """The cells are the empty ones of all the boards, in order. Each list of starts ends with the total."""

    needs: (
        np.ndarray
    )  # (lines, 2 * MOST_NEEDED): one-hot, the marks that the mover lacks and those that the other lacks
    cells_of_lines: np.ndarray  # laid end to end
    line_starts: np.ndarray  # in `cells_of_lines`
    first_lines: np.ndarray  # of each board
    first_cells: np.ndarray

    @classmethod
    def of(cls, game: Game, boards: np.ndarray) -> "Links":
        return cls(*_links(boards, side_to_move(boards), game.line_cells, game.line_lengths))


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
    cells_of_line: Groups
    lines_of_cell: Groups
    lines_of_board: Groups
    cells_of_board: Groups
    board_of_cell: Groups

    @classmethod
    def of(cls, game: Game, boards: np.ndarray, device: torch.device) -> "OpenGraph":
        links = Links.of(game, boards)
        lines, cells = np.arange(len(links.needs)), np.arange(links.first_cells[-1])
        groups = [
            (links.cells_of_lines, links.line_starts[:-1]),
            _transposed(links.cells_of_lines, links.line_starts, len(cells)),
            (lines, links.first_lines[:-1]),
            (cells, links.first_cells[:-1]),
            (np.arange(len(boards)).repeat(np.diff(links.first_cells)), cells),
        ]
        on_device = partial(torch.as_tensor, device=device)
        return cls(on_device(links.needs), *(Groups(*map(on_device, each)) for each in groups))

    def sum_per_line(self, cells: Tensor) -> Tensor:
        return _SumOfGroups.apply(cells, self.cells_of_line, self.lines_of_cell)

    def sum_per_cell(self, lines: Tensor) -> Tensor:
        return _SumOfGroups.apply(lines, self.lines_of_cell, self.cells_of_line)

    def maximum(self, lines: Tensor) -> Tensor:
        return embedding_bag(self.lines_of_board.rows, lines, self.lines_of_board.starts, mode="max")

    def to_its_cells(self, boards: Tensor) -> Tensor:
        return _SumOfGroups.apply(boards, self.board_of_cell, self.cells_of_board)


@njit(cache=True, nogil=True)
def _links(boards: np.ndarray, movers: np.ndarray, line_cells: np.ndarray, lengths: np.ndarray) -> Any:
    most_lines, most_links = len(boards) * len(lengths), len(boards) * lengths.sum()
    needs, starts = np.zeros((most_lines, 2 * MOST_NEEDED), np.float32), np.zeros(most_lines + 1, np.int64)
    first_lines, first_cells = np.zeros(len(boards) + 1, np.int64), np.zeros(len(boards) + 1, np.int64)
    cells_of_lines, row_of_cell, lines, cells = (
        np.empty(most_links, np.int64),
        np.empty(boards.shape[1], np.int64),
        0,
        0,
    )
    for index, board in enumerate(boards):
        for cell in range(len(board)):
            row_of_cell[cell] = cells
            cells += board[cell] == 0
        for line in range(len(lengths)):
            # Every cell is written down, but only an empty one moves the end on. That is quicker than a branch.
            start, empty, own = starts[lines], 0, 0
            for place in range(lengths[line]):
                cell = line_cells[line, place]
                cells_of_lines[start + empty] = row_of_cell[cell]
                empty += board[cell] == 0
                own += board[cell] == movers[index]
            others = lengths[line] - empty - own
            if empty and not (own and others):
                needs[lines, min(empty, MOST_NEEDED) - 1] = others == 0
                needs[lines, MOST_NEEDED + min(empty, MOST_NEEDED) - 1] = own == 0
                lines += 1
                starts[lines] = start + empty
        first_lines[index + 1], first_cells[index + 1] = lines, cells
    return needs[:lines], cells_of_lines[: starts[lines]], starts[: lines + 1], first_lines, first_cells


@njit(cache=True, nogil=True)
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
