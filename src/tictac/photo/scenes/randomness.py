"""Quick random choices. A scene makes hundreds, and numpy is slow at single numbers."""

import math
import random
from functools import cache

import cv2
import numpy as np

_BANK_SIDE = 768


class SceneRandom(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def within(self, limit: float) -> float:
        return self.uniform(-limit, limit)

    def scale(self, low: float, high: float) -> float:
        """Uniform in the logarithm."""
        return low * math.exp(self.random() * math.log(high / low))

    def noise(self, *shape: int) -> np.ndarray:
        """Standard normal numbers, cut from a fixed bank. Read-only."""
        bank, size = _bank(), math.prod(shape)
        start = self.randrange(len(bank) - size)
        return bank[start : start + size].reshape(shape)

    def clouds(self, side: int, blobs: int) -> np.ndarray:
        """Smooth noise (side, side), with about `blobs` bumps across."""
        return cv2.resize(self.noise(blobs, blobs), (side, side), interpolation=cv2.INTER_CUBIC)


@cache
def _bank() -> np.ndarray:
    bank = np.random.default_rng(0).standard_normal(3 * _BANK_SIDE**2, np.float32)
    bank.flags.writeable = False
    return bank
