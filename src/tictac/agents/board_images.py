"""Boards as an agent that observes images sees them."""

import numpy as np
from PIL import Image

from tictac.core.errors import InputError
from tictac.core.paths import SHIPPED
from tictac.core.tensor_file import read_arrays
from tictac.dataset.glyphs import Glyphs
from tictac.dataset.render import CLEAN, Heatmap, render, render_plain
from tictac.game.game import Game
from tictac.game.layout import LINE_WIDTH, image_size

PAPER_HEATMAP = Heatmap(tiles=[0, 0.01, 0.14, 0.35, 0.35, 0.14, 0.01, 0], lines=[0, 0.1, 0.4, 0.4, 0.1, 0])
_LARGEST = 1024


class BoardImages:
    """With the data set's glyphs and the paper's heatmap.

    For a `size`, an image is enlarged by the largest whole factor that fits, and then given a margin of paper.
    """

    def __init__(self, rows: int, cols: int, size: int | None = None) -> None:
        self._grid = Game.on_grid(rows, cols, max(rows, cols))  # its lines play no part
        height, width = image_size(self._grid)
        if size is not None and not max(height, width) <= size <= _LARGEST:
            raise InputError(f"image_size = {size}: should be from {max(height, width)} to {_LARGEST} on this board")
        self.shape = (size or height, size or width, 1)
        glyphs = Glyphs(**read_arrays(SHIPPED / "glyphs.safetensors", "glyphs")[0])
        self._glyphs = glyphs._replace(
            horizontal=_stretched(glyphs.horizontal, (width, LINE_WIDTH)),
            vertical=_stretched(glyphs.vertical, (LINE_WIDTH, height)),
        )

    def draw(self, boards: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """uint8 (n, height, width, 1)."""
        images = render(self._grid, boards, self._glyphs, PAPER_HEATMAP, CLEAN, int(rng.integers(2**32)))
        zoom = min(np.floor_divide(self.shape[:2], images.shape[1:]))
        images = images.repeat(zoom, axis=1).repeat(zoom, axis=2)
        margins = [(spare // 2, spare - spare // 2) for spare in np.subtract(self.shape[:2], images.shape[1:])]
        return np.pad(images, [(0, 0), *margins], constant_values=255)[..., None]

    def draw_plainly(self, boards: np.ndarray) -> np.ndarray:
        return render_plain(self._grid, boards, self._glyphs)


def _stretched(pool: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    return np.stack([np.asarray(Image.fromarray(line).resize(size, Image.Resampling.BOX)) for line in pool])
