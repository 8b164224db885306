"""A plain residual network for larger boards. It is told where the cells are, and nothing of the rules.

It also shows what else a file may hold: arguments for `build`, further outputs, and a loss of its own.
`make experiment NAME=plain-6x6` trains it.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

NO_RESULT = -100  # in `batch.move_results`, where a cell is taken or a move's result is unknown


class Block(nn.Module):
    """Two convolutions that add to their input. A bias from the whole board joins in, as in KataGo (Wu, 2019)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.Conv2d(width, width, 3, padding=1, bias=False), nn.BatchNorm2d(width))
        self.from_the_board = nn.Linear(2 * width, width)
        self.second = nn.Sequential(nn.Conv2d(width, width, 3, padding=1, bias=False), nn.BatchNorm2d(width))

    def forward(self, features: Tensor) -> Tensor:
        bias = self.from_the_board(pooled(features))  # (n, width)
        hidden = (self.first(features) + bias[:, :, None, None]).relu()  # (n, width, rows, cols)
        return (features + self.second(hidden)).relu()


def pooled(features: Tensor) -> Tensor:
    """The mean and the maximum over the cells: (n, 2 · width)."""
    return torch.cat([features.mean((2, 3)), features.amax((2, 3))], 1)


def mirror_images(features: Tensor) -> list[Tensor]:
    """The other seven ways to lay a square board down, or the other three for an oblong one."""
    images = [features.flip(2), features.flip(3), features.flip(2, 3)]
    if features.shape[2] == features.shape[3]:
        images += [each.transpose(2, 3) for each in (features, *images)]
    return images


class Residual(nn.Module):
    def __init__(self, width: int, blocks: int) -> None:
        super().__init__()
        self.reader = nn.Sequential(
            nn.Conv2d(1, 16, 6, stride=2, padding=3),  # the padding makes each cell exactly 5 of these pixels across
            nn.MaxPool2d(5),  # wherever in its cell the mark was drawn: (n, 16, rows, cols)
            nn.BatchNorm2d(16),
            nn.ReLU(),
            nn.Conv2d(16, width, 1, bias=False),
            nn.BatchNorm2d(width),
            nn.ReLU(),
        )
        self.blocks = nn.Sequential(*(Block(width) for _ in range(blocks)))
        self.cell_head, self.move_head = nn.Conv2d(width, 3, 1), nn.Conv2d(width, 3, 1)
        self.verdict_head = nn.Sequential(nn.Linear(2 * width, 2 * width), nn.ReLU(), nn.Linear(2 * width, 3))

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits for the verdict (n, 3), for what each cell holds (n, 3, cells), and for each move's result."""
        reading = self.reader(ink)  # (n, width, rows, cols)
        features = self.blocks(reading)
        verdict = self.verdict_head(pooled(features))
        if not self.training:  # test-time augmentation: all the mirror images of the board get a vote
            votes = [self.verdict_head(pooled(self.blocks(each))) for each in mirror_images(reading)]
            verdict = torch.stack([verdict, *votes]).mean(0)
        return verdict, self.cell_head(reading).flatten(2), self.move_head(features).flatten(2)


def build(image_shape: tuple[int, int, int], width: int = 48, blocks: int = 5) -> nn.Module:
    return Residual(width, blocks).to(memory_format=torch.channels_last)  # the quicker layout for convolutions


def loss(outputs: tuple[Tensor, Tensor, Tensor], batch: Any) -> Tensor:
    """The results of the moves are some twenty labels for each image, where the verdict is one."""
    verdict, cells, moves = outputs
    known_moves = (batch.move_results != NO_RESULT).sum().clamp(min=1)
    move_loss = cross_entropy(moves, batch.move_results, reduction="sum") / known_moves
    return cross_entropy(verdict, batch.labels) + cross_entropy(cells, batch.boards) + 3 * move_loss
