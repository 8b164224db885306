"""The network that finds boards: a map of where a middle cell lies, and from there the way to its corners."""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tictac.photo.layers import Residual, as_input, contrast, conv
from tictac.training.weights import read_network

STRIDE = 8


class Finder(nn.Module):
    kind = "Finder"  # of its file

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(3, 16, 4, 2), conv(16, 32, 3, 2), conv(32, 32), conv(32, 64, 3, 2), conv(64, 64))
        self.coarse = nn.Sequential(conv(64, 96, 3, 2), Residual(96), Residual(96), conv(96, 64, 1))
        self.head = nn.Sequential(conv(64, 64), nn.Conv2d(64, 10, 1))
        self.to(memory_format=torch.channels_last)

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """Logits (n, rows, cols), and crossings in pixels (n, rows, cols, 4, 2)."""
        fine = self.fine(as_input(images))
        maps = self.head(fine + functional.interpolate(self.coarse(fine), fine.shape[2:])).float().permute(0, 2, 3, 1)
        reach = STRIDE * maps[..., 1:2].clamp(-3, 3).exp()  # one factor for all, as boards differ fivefold in size
        offsets = (reach * maps[..., 2:]).unflatten(3, (4, 2))
        return maps[..., 0] - 4, anchors(maps)[:, :, None] + offsets


def load_finder(path: Path) -> Finder:
    return read_network(path, Finder.kind, lambda _: Finder())[0]


def anchors(maps: Tensor) -> Tensor:
    """The pixel that each place of `maps` (n, rows, cols, ...) stands for: (rows, cols, 2)."""
    rows, cols = maps.shape[1:3]
    axes = (STRIDE * (torch.arange(count, device=maps.device) + 0.5) - 0.5 for count in (cols, rows))
    return torch.stack(torch.meshgrid(*axes, indexing="xy"), 2)


def rescale(points: np.ndarray, factor: np.ndarray | float) -> np.ndarray:
    return (points + 0.5) * factor - 0.5


@torch.no_grad()
def propose(finder: Finder, image: np.ndarray, side: int, count: int) -> list[tuple[float, np.ndarray]]:
    """The likeliest places, as chances and crossings, seen with the longer side scaled to `side`."""
    size = np.array(image.shape[1::-1])
    small = np.maximum(np.rint(size * side / size.max() / STRIDE), 2).astype(int) * STRIDE
    shrunk = cv2.resize(image, small.tolist(), interpolation=cv2.INTER_AREA)
    logits, crossings = finder(torch.from_numpy(contrast(shrunk))[None])
    peaks = logits.masked_fill(logits < functional.max_pool2d(logits, 3, 1, 1), -torch.inf).flatten()
    chances, places = peaks.sigmoid().topk(count)
    found = rescale(crossings.flatten(0, 2)[places].numpy().astype(float), size / small)
    return list(zip(chances.tolist(), found, strict=True))
