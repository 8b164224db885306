"""One network for any line game. It is told which cells form lines, and passes messages along them.

No weight belongs to a particular cell or line, so the same weights fit a game of any size, and renumbering the cells
changes nothing. It is one forward pass of a fixed number of rounds: it builds no other position and looks nothing up.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, one_hot

from tictac.generalist.lessons import NO_CELL


class Opinion(NamedTuple):
    """Logits for a tie, a loss and a win of the side to move."""

    verdict: Tensor  # (n, 3)
    moves: Tensor  # (n, cells, 3) after a move on each cell; training uses these to teach more per position


class Round(nn.Module):
    """Each line reads its cells, and then each cell reads its lines and the board as a whole."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.to_line, self.from_lines, self.from_self, self.from_board, self.out = (
            nn.Linear(width, width) for _ in range(5)
        )

    def forward(self, cells: Tensor, on_line: Tensor, live: Tensor) -> Tensor:
        normed = layer_norm(cells, cells.shape[-1:])  # (n, cells, width)
        lines = self.to_line(on_line @ normed).relu() * live  # (n, lines, width)
        heard = self.from_lines(on_line.mT @ lines)  # (n, cells, width)
        # A maximum says "there is such a line somewhere", which means the same on a board of any size.
        board = self.from_board(lines.amax(1, keepdim=True))  # (n, 1, width)
        return cells + self.out((self.from_self(normed) + heard + board).relu())


class Generalist(nn.Module):
    def __init__(self, width: int, rounds: int) -> None:
        super().__init__()
        self.marks = nn.Linear(4, width)
        self.rounds = nn.ModuleList(Round(width) for _ in range(rounds))
        self.verdict = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 3))
        self.moves = nn.Linear(width, 3)

    def forward(self, views: Tensor, on_line: Tensor) -> Opinion:
        """`views` (n, cells) and `on_line` (n, lines, cells) are as in `Lessons`."""
        on_line = on_line.float()
        live = on_line.amax(2, keepdim=True)  # (n, lines, 1): 0 for a line that only pads
        cells = self.marks(one_hot(views.long(), 4).float())
        for one_round in self.rounds:
            cells = one_round(cells, on_line, live)
        cells = layer_norm(cells, cells.shape[-1:])
        best = cells.masked_fill((views == NO_CELL)[..., None], -torch.inf).amax(1)  # (n, width)
        return Opinion(self.verdict(best), self.moves(cells))
