"""Examples held on the training device, and served from there."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from tictac.game.examples import Examples
from tictac.game.symmetry import symmetries
from tictac.vision.model import to_ink


class Batch(NamedTuple):
    ink: Tensor
    boards: Tensor
    labels: Tensor


class Batches:
    def __init__(self, examples: Examples, size: int, device: torch.device) -> None:
        self.images = torch.as_tensor(examples.images).to(device)
        self.boards = torch.as_tensor(examples.boards).to(device, torch.long)
        self.labels = torch.as_tensor(examples.labels).to(device, torch.long)
        self.pixel_orders = torch.as_tensor(symmetries(*examples.images.shape[1:])).to(device)
        self.cell_orders = torch.as_tensor(symmetries(examples.shape.rows, examples.shape.cols)).to(device)
        self.size = min(size, len(examples))

    def __len__(self) -> int:
        """Steps in a shuffled epoch. The remainder sits out, since batch norm needs company."""
        return len(self.labels) // self.size

    def in_order(self) -> Iterator[Batch]:
        for start in range(0, len(self.labels), self.size):
            rows = slice(start, start + self.size)
            yield Batch(to_ink(self.images[rows]), self.boards[rows], self.labels[rows])

    def shuffled(self, augment: bool) -> Iterator[Batch]:
        """With `augment`, each image is turned or mirrored at random, and its cells with it."""
        device = self.labels.device
        order = torch.randperm(len(self.labels), device=device)
        for rows in order.split(self.size)[: len(self)]:
            images, boards = self.images[rows], self.boards[rows]
            if augment:
                turns = torch.randint(len(self.cell_orders), (self.size,), device=device)
                images = images.flatten(1).gather(1, self.pixel_orders[turns]).view_as(images)
                boards = boards.gather(1, self.cell_orders[turns])
            yield Batch(to_ink(images), boards, self.labels[rows])
