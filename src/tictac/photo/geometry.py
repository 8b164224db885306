"""Where a board lies in a picture. Its `crossings` are the corners of its middle cell: (4, 2), clockwise."""

import cv2
import numpy as np

MIDDLE_CELL = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


def placement(crossings: np.ndarray) -> np.ndarray:
    """The affine map (2, 3) from cells to pixels that fits best.

    A homography would fit exactly, but would magnify every wobble of the pen toward the outer cells.
    """
    return np.column_stack([crossings.T @ MIDDLE_CELL, crossings.mean(axis=0)])


def to_pixels(crossings: np.ndarray, points: np.ndarray) -> np.ndarray:
    matrix = placement(crossings)
    return points @ matrix[:, :2].T + matrix[:, 2]


def cell_size(crossings: np.ndarray) -> float:
    return float(np.sqrt(abs(np.linalg.det(placement(crossings)[:, :2]))))


def upright(crossings: np.ndarray) -> np.ndarray:
    """The same corners, starting from the top left."""
    return max((np.roll(crossings, shift, axis=0) for shift in range(4)), key=_uprightness)


def _uprightness(crossings: np.ndarray) -> float:
    axes = placement(crossings)[:, :2]
    return float(np.trace(axes / (np.linalg.norm(axes, axis=0) + 1e-9)))


def straighten(image: np.ndarray, crossings: np.ndarray, side: int, cell_pixels: int) -> np.ndarray:
    """A square picture around the board. Outside `image` it is flat, so that no line seems to go on."""
    # Warping skips pixels, and thin strokes with them; so warp larger, then average.
    zoom = int(np.clip(np.ceil(cell_size(crossings) / cell_pixels / 1.5), 1, 6))
    step, start = 1 / (cell_pixels * zoom), (0.5 / zoom - side / 2) / cell_pixels
    matrix = placement(crossings) @ [[step, 0, start], [0, step, start], [0, 0, 1]]
    flags, stride = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, max(1, len(image) // 16)
    fill = cv2.mean(image[::stride, ::stride])
    large = cv2.warpAffine(image, matrix, (side * zoom, side * zoom), flags=flags, borderValue=fill)
    return cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA)
