"""What the reader's two networks share."""

import cv2
import numpy as np
from torch import Tensor, nn

from tictac.training.device import layout_for


def contrast(image: np.ndarray) -> np.ndarray:
    """Each pixel against its neighbourhood, so that neither the light nor the paper's colour matters."""
    levels = cv2.log(image.astype(np.float32) + 24)
    detail = levels - cv2.blur(levels, (21, 21))
    energy = cv2.transform(detail * detail, np.full((1, 3), 1 / 3))
    scale = np.sqrt(0.7 * cv2.blur(energy, (49, 49)).clip(0) + 0.3 * energy.mean() + 1e-4)
    return cv2.multiply(detail, cv2.merge([0.5 / scale] * 3))


def as_input(images: Tensor) -> Tensor:
    """Contrast pictures (n, height, width, 3) as a network takes them."""
    return images.permute(0, 3, 1, 2).clamp(-4, 4).contiguous(memory_format=layout_for(images.device))


def conv(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(conv(channels, channels), conv(channels, channels)[:-1])

    def forward(self, maps: Tensor) -> Tensor:
        return (maps + self.branch(maps)).relu_()
