"""The moves that a learner remembers, and which of them it studies next."""

from typing import NamedTuple

import torch
from torch import Tensor

_FLOOR = 0.01  # added to every error, so that a move which looks learned is still checked now and then


class Moves(NamedTuple):
    """A row per move that was played. Each board is as its side to move sees it."""

    boards: Tensor  # (n, cells)
    cells: Tensor  # (n,) the cell that was taken
    rewards: Tensor  # (n,) 1 if the move won, else 0
    ended: Tensor  # (n,) whether it ended the game
    next_boards: Tensor  # (n, cells) what the opponent then faced

    def take(self, rows: Tensor) -> "Moves":
        return Moves(*(column[rows] for column in self))


class Replay:
    """A ring of the latest moves. It stays on the CPU, so its draws do not depend on the device."""

    def __init__(self, capacity: int, cells: int) -> None:
        self.moves = Moves(
            boards=torch.zeros(capacity, cells, dtype=torch.uint8),
            cells=torch.zeros(capacity, dtype=torch.long),
            rewards=torch.zeros(capacity),
            ended=torch.zeros(capacity, dtype=torch.bool),
            next_boards=torch.zeros(capacity, cells, dtype=torch.uint8),
        )
        self.errors = torch.zeros(capacity)  # how far off the network was when it last studied each move
        self.added = torch.zeros((), dtype=torch.long)

    def state(self) -> dict[str, Tensor]:
        """All that a checkpoint has to keep."""
        return {**self.moves._asdict(), "errors": self.errors, "added": self.added}

    def add(self, moves: Moves, errors: Tensor) -> None:
        capacity = len(self.errors)
        rows = (self.added + torch.arange(min(len(errors), capacity))) % capacity
        for kept, new in zip((*self.moves, self.errors), (*moves, errors), strict=True):
            kept[rows] = new[: len(rows)]
        self.added += len(rows)

    def draw(self, count: int) -> Tensor:
        """Rows, each as likely as its error is large.

        Usually such draws are weighted afterwards, or a rare lucky reward would count for too much. Here a move
        always leads to the same board and reward, so there is no luck to correct for.
        """
        return torch.multinomial(self.errors[: int(self.added)] + _FLOOR, count, replacement=True)
