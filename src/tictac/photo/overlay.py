"""Where a reading lies on its picture, and drawing it there."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tictac.photo.geometry import cell_size, to_pixels
from tictac.photo.reader import Reading

_CENTRES = np.array([(col, row) for row in (-1, 0, 1) for col in (-1, 0, 1)])
_VERTICALS = np.array([[(x, -1.5), (x, 1.5)] for x in (-0.5, 0.5)])
_SURE, _DOUBTFUL = "#0b7a4b", "#c2410c"


def grid_lines(crossings: np.ndarray) -> np.ndarray:
    """Their ends in pixels: (4, 2, 2)."""
    return to_pixels(crossings, np.concatenate([_VERTICALS, _VERTICALS[..., ::-1]]))


def label_places(crossings: np.ndarray) -> np.ndarray:
    """Toward a corner of each cell, where a label leaves the mark in view: (9, 2)."""
    return to_pixels(crossings, _CENTRES - 0.27)


def draw_reading(picture: Image.Image, reading: Reading) -> Image.Image:
    drawn = picture.copy()
    pen = ImageDraw.Draw(drawn)
    if reading.board is None or reading.crossings is None:
        font = ImageFont.load_default(max(10, min(drawn.size) / 14))
        pen.text((8, 8), "No board found", _DOUBTFUL, font, stroke_width=2, stroke_fill="white")
        return drawn
    for each in reading.boards or [reading]:
        _draw_board(pen, each)
    return drawn


def _draw_board(pen: ImageDraw.ImageDraw, reading: Reading) -> None:
    assert reading.board is not None and reading.crossings is not None
    radius = max(6, cell_size(reading.crossings) / 6)
    for ends in grid_lines(reading.crossings):
        pen.line(ends.flatten().tolist(), _SURE, round(radius / 6))
    for cell, (symbol, place) in enumerate(zip(reading.board, label_places(reading.crossings).tolist(), strict=True)):
        pen.circle(place, radius, _DOUBTFUL if cell in reading.doubtful_cells else _SURE)
        pen.text(place, symbol.replace(".", "-"), "white", ImageFont.load_default(1.4 * radius), anchor="mm")
