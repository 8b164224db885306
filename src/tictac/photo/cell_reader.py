"""The network that reads a straightened board, says whether it is one, and corrects its crossings."""

from itertools import product
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from tictac.photo.geometry import MIDDLE_CELL, straighten
from tictac.photo.layers import Residual, as_input, contrast, conv
from tictac.training.weights import read_network

CELL_PIXELS = 32
SIDE = 144  # the margin shows whether the grid goes on
CLOSE_UP_SIDE, _CLOSE_UP_CELL_PIXELS = 24, 60  # the middle two fifths of a cell, where a tiny mark can be made out
NUMBER, SOMETHING_ELSE = 3, 4  # what a cell may hold besides nothing, O and X


class CellOutputs(NamedTuple):
    contents: Tensor  # logits (n, 9, 5): nothing, O, X, NUMBER, SOMETHING_ELSE
    digits: Tensor  # logits (n, 9, 10): which number, if the view is upright
    is_board: Tensor  # logits (n,)
    corrections: Tensor  # (n, 4, 2), in cells


class CellReader(nn.Module):
    kind = "CellReader"  # of its file

    def __init__(self) -> None:
        super().__init__()
        self.strokes = nn.Sequential(
            *(conv(3, 16, 4, 2), conv(16, 32, 3, 2), conv(32, 32)),
            *(conv(32, 64, 3, 2), conv(64, 64), conv(64, 96, 4, 2)),
        )
        self.close_up = nn.Sequential(conv(3, 16, 4, 2), conv(16, 32, 3, 2), conv(32, 64, 3, 2), nn.Conv2d(64, 96, 3))
        self.place = nn.Parameter(torch.zeros(96, 9, 9))  # outer cells are larger and open
        self.context = Residual(96)
        self.cells = nn.Sequential(nn.Conv2d(96, 96, 3, 2), nn.ReLU(), nn.Conv2d(96, 3, 1))
        self.writing = nn.Conv2d(96, 2 + 10, 1)
        self.whole = nn.Sequential(conv(96, 48, 3, 2), nn.Flatten(), nn.Linear(48 * 25, 128), nn.ReLU())
        self.verdict = nn.Linear(128, 9)
        self.register_load_state_dict_pre_hook(_add_missing_layers)
        self.to(memory_format=torch.channels_last)

    def forward(self, images: Tensor, close_ups: Tensor) -> CellOutputs:
        """Of `view_of` (n, SIDE, SIDE, 3) and `close_ups_of` (n, 3, 3, CLOSE_UP_SIDE, CLOSE_UP_SIDE, 3)."""
        maps = self.strokes(as_input(images))  # (n, 96, 9, 9), with the cells' middles at places 2, 4 and 6
        maps = maps + self.place.to(maps.dtype)
        details = self.close_up(as_input(close_ups.flatten(0, 2)))  # (9 n, 96, 1, 1)
        maps[:, :, 2:7:2, 2:7:2] += details.reshape(-1, 3, 3, 96).permute(0, 3, 1, 2)
        maps = self.context(maps)
        per_cell = self.cells[:-1](maps[:, :, 1:-1, 1:-1])  # (n, 96, 3, 3)
        logits = torch.cat([self.cells[-1](per_cell), self.writing(per_cell)], 1).float().flatten(2).transpose(1, 2)
        verdict = self.verdict(self.whole(maps)).float()
        corrections = 0.2 * verdict[:, 1:].unflatten(1, MIDDLE_CELL.shape)
        return CellOutputs(logits[..., :5], logits[..., 5:], verdict[:, 0], corrections)


def load_cell_reader(path: Path) -> CellReader:
    return read_network(path, CellReader.kind, lambda _: CellReader())[0]


def _add_missing_layers(reader: CellReader, weights: dict[str, Tensor], prefix: str, *_: object) -> None:
    """A file without `close_up` and `writing` gets ones that add nothing and never see writing, and so reads alike."""
    added = {name: value for name, value in reader.state_dict().items() if name.startswith(("close_up", "writing"))}
    if not any(prefix + name in weights for name in added):
        weights.update({prefix + name: torch.zeros_like(value) for name, value in added.items()})
        weights[prefix + "writing.bias"] -= 1000


def view_of(image: np.ndarray, crossings: np.ndarray) -> np.ndarray:
    return contrast(straighten(image, crossings, SIDE, CELL_PIXELS))


def close_ups_of(image: np.ndarray, crossings: np.ndarray) -> np.ndarray:
    """The middle of each cell, by row and column. Unlike the view, they keep how the cells differ in colour."""
    pitch, side = _CLOSE_UP_CELL_PIXELS, CLOSE_UP_SIDE
    whole = straighten(image, crossings, 2 * pitch + side, pitch)
    patches = np.stack([whole[y : y + side, x : x + side] for y, x in product((0, pitch, 2 * pitch), repeat=2)])
    levels = np.log(patches + np.float32(24))  # (9, side, side, 3)
    colours = np.array([cv2.mean(patch)[:3] for patch in levels], np.float32)[:, None, None]
    detail = levels - colours
    energy = np.square(detail).reshape(9, -1).mean(axis=1)[:, None, None, None]
    # Partly by the other cells' contrast, so that the grain of an empty one is not blown up.
    scale = np.sqrt(0.5 * energy + 0.5 * energy.mean() + 4e-4)
    return (0.5 / scale * detail + (colours - colours.mean(axis=0))).reshape(3, 3, side, side, 3)
