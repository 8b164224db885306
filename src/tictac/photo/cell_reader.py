"""The network that reads a straightened board, says whether it is one, and corrects its crossings."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from tictac.photo.geometry import MIDDLE_CELL, straighten
from tictac.photo.layers import Residual, as_input, contrast, conv

CELL_PIXELS = 32
SIDE = 144  # the margin shows whether the grid goes on


class Answer(NamedTuple):
    cells: Tensor  # logits (n, 9, 3): empty, O, X
    is_board: Tensor  # logits (n,)
    corrections: Tensor  # (n, 4, 2), in cells


class CellReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.strokes = nn.Sequential(
            *(conv(3, 16, 4, 2), conv(16, 32, 3, 2), conv(32, 32)),
            *(conv(32, 64, 3, 2), conv(64, 64), conv(64, 96, 4, 2)),
        )
        self.place = nn.Parameter(torch.zeros(96, 9, 9))  # outer cells are larger and open
        self.context = Residual(96)
        self.cells = nn.Sequential(nn.Conv2d(96, 96, 3, 2), nn.ReLU(), nn.Conv2d(96, 3, 1))
        self.whole = nn.Sequential(conv(96, 48, 3, 2), nn.Flatten(), nn.Linear(48 * 25, 128), nn.ReLU())
        self.verdict = nn.Linear(128, 9)

    def forward(self, images: Tensor) -> Answer:
        maps = self.strokes(as_input(images))
        maps = self.context(maps + self.place.to(maps.dtype))
        cells = self.cells(maps[:, :, 1:-1, 1:-1]).float().flatten(2).transpose(1, 2)
        verdict = self.verdict(self.whole(maps)).float()
        return Answer(cells, verdict[:, 0], 0.2 * verdict[:, 1:].unflatten(1, MIDDLE_CELL.shape))


def view_of(image: np.ndarray, crossings: np.ndarray) -> np.ndarray:
    return contrast(straighten(image, crossings, SIDE, CELL_PIXELS))
