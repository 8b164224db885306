"""Examples held on the training device, and served from there."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from tictac.game.examples import Examples
from tictac.game.symmetry import symmetries
from tictac.vision.networks.parts import to_ink


class Batch(NamedTuple):
    ink: Tensor
    boards: Tensor
    labels: Tensor
    rows: Tensor | None = None  # which examples these are


class Batches:
    def __init__(self, examples: Examples, size: int, device: torch.device) -> None:
        self.images = torch.as_tensor(examples.images).to(device)
        self.boards = torch.as_tensor(examples.boards).to(device, torch.long)
        self.labels = torch.as_tensor(examples.labels).to(device, torch.long)
        self.pixel_orders = torch.as_tensor(symmetries(*examples.images.shape[1:])).to(device)
        self.cell_orders = torch.as_tensor(symmetries(examples.game.rows, examples.game.cols)).to(device)
        self.size = min(size, len(examples))

    def __len__(self) -> int:
        """Steps in a shuffled epoch. The remainder sits out, since batch norm needs company."""
        return len(self.labels) // self.size

    def in_order(self) -> Iterator[Batch]:
        order = torch.arange(len(self.labels), device=self.labels.device)
        return (self.take(rows, augment=False) for rows in order.split(self.size))

    def mixed(self) -> Iterator[Batch]:
        """Every example once, in a random order, with the remainder spread over the batches."""
        order = torch.randperm(len(self.labels), device=self.labels.device)
        return (self.take(rows, augment=False) for rows in order.tensor_split(len(self)))

    def shuffled(self, augment: bool) -> Iterator[Batch]:
        order = torch.randperm(len(self.labels), device=self.labels.device)
        return (self.take(rows, augment) for rows in order.split(self.size)[: len(self)])

    def take(self, rows: Tensor, augment: bool) -> Batch:
        """With `augment`, each image is turned or mirrored at random, and its cells with it."""
        images, boards = self.images[rows], self.boards[rows]
        if augment:
            turns = torch.randint(len(self.cell_orders), (len(rows),), device=rows.device)
            images = images.flatten(1).gather(1, self.pixel_orders[turns]).view_as(images)
            boards = boards.gather(1, self.cell_orders[turns])
        return Batch(to_ink(images), boards, self.labels[rows], rows)
