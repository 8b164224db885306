"""Choosing which positions to draw when there are too many."""

import numpy as np

from tictac.game.board import count_marks, decode
from tictac.game.positions import CHUNK


def marks_of_codes(codes: np.ndarray, cells: int) -> np.ndarray:
    chunks = np.split(codes, range(CHUNK, len(codes), CHUNK))
    return np.concatenate([count_marks(decode(chunk, cells)).astype(np.uint8) for chunk in chunks])


def spread_sample(marks: np.ndarray, cells: int, limit: int, seed: int) -> np.ndarray:
    """Sorted indices of at most `limit` positions, as evenly spread over their numbers of `marks` as can be.

    A plain sample of 4x4 would hold almost no openings.
    """
    rng = np.random.default_rng(seed)
    layers = sorted((np.flatnonzero(marks == count) for count in range(cells + 1)), key=len)
    chosen = []
    for done, layer in enumerate(layers):
        quota = min(len(layer), limit // (len(layers) - done))
        chosen.append(rng.choice(layer, quota, replace=False))
        limit -= quota
    return np.sort(np.concatenate(chosen))
