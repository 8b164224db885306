"""Asking a trained network."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from tictac.training.device import exact_arithmetic
from tictac.vision.networks.parts import to_ink


class Prediction(NamedTuple):
    probabilities: np.ndarray  # (n, 3): tie, O, X
    boards: np.ndarray | None  # (n, cells) as the network read them, if it names cells

    @property
    def labels(self) -> np.ndarray:
        return self.probabilities.argmax(axis=1)


def predict(network: nn.Module, images: np.ndarray) -> Prediction:
    """On uint8 pictures (n, height, width)."""
    return predict_ink(network, map(to_ink, torch.as_tensor(images).split(256)))


@torch.no_grad()
def predict_ink(network: nn.Module, batches: Iterable[Tensor]) -> Prediction:
    """In full precision, on the device that holds the network."""
    device = next(network.eval().parameters()).device
    verdicts, boards = [], []
    with exact_arithmetic(device):
        for ink in batches:
            verdict, cells, _ = network(ink.to(device))
            verdicts.append(verdict.softmax(1))
            if cells is not None:
                boards.append(cells.argmax(2).byte())
    return Prediction(torch.cat(verdicts).cpu().numpy(), torch.cat(boards).cpu().numpy() if boards else None)
