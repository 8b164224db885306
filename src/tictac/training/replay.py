"""Prioritised experience replay (Schaul and others, 2016)."""

from collections.abc import Sequence

import torch
from torch import Tensor

_PRIORITY_FLOOR = 0.01  # so that an example which looks learned is still checked now and then


class ReplayBuffer:
    """A ring of the latest examples, with a row for each in every column.

    It stays on the CPU, so its draws do not depend on the device.
    """

    def __init__(self, *columns: Tensor) -> None:
        self.columns = columns
        self.priorities = torch.zeros(len(columns[0]))  # the size of each one's error when it was last replayed
        self.added = torch.zeros((), dtype=torch.long)

    def add(self, examples: Sequence[Tensor], priorities: Tensor) -> None:
        capacity = len(self.priorities)
        rows = (self.added + torch.arange(min(len(priorities), capacity))) % capacity
        for kept, new in zip((*self.columns, self.priorities), (*examples, priorities), strict=True):
            kept[rows] = new[: len(rows)]
        self.added += len(rows)

    def sample(self, count: int) -> Tensor:
        """Rows, each as likely as its priority is high.

        Usually importance weights follow, or a rare lucky reward would count for too much. Here a move always leads
        to the same board and reward, so there is no luck to correct for.
        """
        return torch.multinomial(self.priorities[: int(self.added)] + _PRIORITY_FLOOR, count, replacement=True)

    def take(self, rows: Tensor) -> list[Tensor]:
        return [column[rows] for column in self.columns]

    def state(self, name: str = "replay") -> dict[str, Tensor]:
        """For a checkpoint."""
        return {f"{name}.{index}": each for index, each in enumerate((*self.columns, self.priorities, self.added))}
