"""From a board in a photo to an image like those of the data set."""

import cv2
import numpy as np

from tictac.game.game import CLASSIC
from tictac.game.layout import PITCH, image_size
from tictac.photo.geometry import straighten

_ZOOM = 6  # ink is told from paper at so many times the size, where a pen's stroke is still whole
_GRAIN = 0.15  # of the strongest ink: anything fainter is taken for paper


def as_data_set_image(image: np.ndarray, crossings: np.ndarray) -> np.ndarray:
    """uint8 (28, 28), dark on white, with the grid's lines where the data set has them. `image` is uint8 RGB."""
    cell, side = PITCH * _ZOOM, 3 * PITCH
    board = straighten(image, crossings, 3 * cell, cell)
    paper = cv2.medianBlur(board, cell + 1)  # which follows a shadow, and passes over a stroke
    ink = cv2.absdiff(board, paper).max(axis=2).astype(np.float32)  # so light or coloured ink counts too
    ink = cv2.resize(ink, (side, side), interpolation=cv2.INTER_AREA)
    strength = ink / max(np.percentile(ink, 98), 1)
    strength = ((strength - _GRAIN) / (1 - _GRAIN)).clip(0, 1)
    height, width = image_size(CLASSIC)  # the data set's last row and column of cells are two pixels short
    return np.rint(255 - 255 * strength[:height, :width]).astype(np.uint8)
