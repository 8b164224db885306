"""A network that gives every cell a value, by passing messages between the cells and the lines through them.

All cells share their weights, and so do all lines. So what it learns about one line holds for every other, and a
turned or mirrored board gets the turned or mirrored answer without any augmentation.
"""

import torch
from torch import Tensor, nn

from tictac.game.board import Shape, lines


class Round(nn.Module):
    """Each line reads its cells, and then each cell reads its lines and the board as a whole."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.to_line, self.from_lines, self.from_self, self.from_board, self.out = (
            nn.Linear(width, width) for _ in range(5)
        )

    def forward(self, cells: Tensor, on_line: Tensor) -> Tensor:
        # Cells come first, as (cells, n, width), so that a sum over a line is one matrix product for the whole batch.
        normed = nn.functional.layer_norm(cells, cells.shape[-1:])
        line_states = self.to_line(_sum_over(on_line, normed)).relu()  # (lines, n, width)
        heard = self.from_lines(_sum_over(on_line.T, line_states))  # (cells, n, width)
        # The maximum answers "is there such a line anywhere?", be it a threat on the far side of the board.
        board = self.from_board(line_states.amax(0))  # (n, width)
        return cells + self.out((self.from_self(normed) + heard + board).relu())


class QNetwork(nn.Module):
    """From boards (n, cells) as the mover sees them to the value of a move on each cell: (n, cells)."""

    on_line: Tensor

    def __init__(self, shape: Shape, width: int, rounds: int) -> None:
        super().__init__()
        on_line = torch.zeros(len(lines(shape)), shape.cells).scatter(1, torch.as_tensor(lines(shape)), 1.0)
        self.register_buffer("on_line", on_line, persistent=False)  # (lines, cells): 1 where the line has the cell
        self.marks = nn.Linear(3, width)
        self.rounds = nn.ModuleList(Round(width) for _ in range(rounds))
        self.value = nn.Linear(width, 1)
        nn.init.zeros_(self.value.weight)  # every move starts at about a draw

    def forward(self, boards: Tensor) -> Tensor:
        cells = self.marks(nn.functional.one_hot(boards.T.long(), 3).float())  # (cells, n, width)
        for one_round in self.rounds:
            cells = one_round(cells, self.on_line)
        return self.value(cells).squeeze(-1).T


def _sum_over(members: Tensor, states: Tensor) -> Tensor:
    """(groups, items) of 0 and 1, and (items, n, width), to each group's sum: (groups, n, width)."""
    return (members @ states.flatten(1)).unflatten(1, states.shape[1:])
