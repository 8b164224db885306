"""Examples held on the training device, and served from there."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tictac.game.examples import NO_RESULT, Examples
from tictac.game.symmetry import symmetries
from tictac.vision.networks.parts import to_ink


class Batch(NamedTuple):
    """A user's loss gets this too."""

    ink: Tensor  # (n, 1, height, width)
    boards: Tensor  # (n, cells): 0 for empty, 1 for O and 2 for X
    labels: Tensor  # (n,): 0 for a tie, 1 for O and 2 for X
    move_results: Tensor  # (n, cells): likewise, by perfect play after a move there, or NO_RESULT
    rows: Tensor  # (n,): which examples these are


class Batches:
    def __init__(self, examples: Examples, size: int, device: torch.device) -> None:
        self.pixel_orders = torch.as_tensor(symmetries(*examples.images.shape[1:])).to(device)
        self.cell_orders = torch.as_tensor(symmetries(examples.game.rows, examples.game.cols)).to(device)
        move_results, turned_labels = examples.move_results, examples.turned_labels
        if move_results is None:
            move_results = np.full(examples.boards.shape, NO_RESULT, np.int8)
        if turned_labels is None:
            turned_labels = examples.labels[:, None].repeat(len(self.cell_orders), axis=1)
        self.images = torch.as_tensor(examples.images).to(device)
        self.boards = torch.as_tensor(examples.boards).to(device)
        self.move_results = torch.as_tensor(move_results).to(device)
        self.labels = torch.as_tensor(turned_labels).to(device, torch.long)  # (examples, symmetries)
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
        images, boards, move_results = self.images[rows], self.boards[rows].long(), self.move_results[rows].long()
        turns = torch.zeros_like(rows)
        if augment:
            turns = torch.randint(len(self.cell_orders), (len(rows),), device=rows.device)
            images = images.flatten(1).gather(1, self.pixel_orders[turns]).view_as(images)
            boards = boards.gather(1, self.cell_orders[turns])
            move_results = move_results.gather(1, self.cell_orders[turns])
        return Batch(to_ink(images), boards, self.labels[rows, turns], move_results, rows)
