"""Asking a trained network."""

from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from tictac.vision.model import to_ink


class Prediction(NamedTuple):
    probabilities: np.ndarray  # (n, 3): tie, O, X
    boards: np.ndarray | None  # (n, cells) as the network read them, if it names cells

    @property
    def labels(self) -> np.ndarray:
        return self.probabilities.argmax(axis=1)


@torch.no_grad()
def predict(network: nn.Module, images: np.ndarray) -> Prediction:
    """In full precision, on the device that holds the network."""
    device = next(network.eval().parameters()).device
    verdicts, boards = [], []
    for chunk in torch.as_tensor(images).split(256):
        verdict, cells = network(to_ink(chunk.to(device)))
        verdicts.append(verdict.softmax(1))
        if cells is not None:
            boards.append(cells.argmax(2).byte())
    return Prediction(torch.cat(verdicts).cpu().numpy(), torch.cat(boards).cpu().numpy() if boards else None)
