"""Boards as an agent that observes images sees them."""

import numpy as np
from PIL import Image

from tictac.core.errors import InputError
from tictac.core.paths import SHIPPED
from tictac.core.tensor_file import read_arrays
from tictac.dataset.glyphs import Glyphs
from tictac.dataset.render import Heatmap, render_plain
from tictac.game.board import O
from tictac.game.game import Game
from tictac.game.layout import LINE_START, LINE_WIDTH, MARK_START, MAX_SHIFT, PITCH, image_size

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
        self._marks = np.concatenate([glyphs.o, glyphs.x])
        self._canvas = height + 2 * MAX_SHIFT, width + 2 * MAX_SHIFT  # the margin catches what is shifted over the edge

    def draw(self, boards: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """uint8 (n, height, width, 1)."""
        images = self._at_their_own_size(boards, rng)
        if images.shape[1:] != self.shape[:2]:
            zoom = min(np.floor_divide(self.shape[:2], images.shape[1:]))
            images = images.repeat(zoom, axis=1).repeat(zoom, axis=2)
            margins = [(spare // 2, spare - spare // 2) for spare in np.subtract(self.shape[:2], images.shape[1:])]
            images = np.pad(images, [(0, 0), *margins], constant_values=255)
        return images[..., None]

    def _at_their_own_size(self, boards: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """All cells at once. `render` goes cell by cell, which suits a whole data set and is slow for one board."""
        canvas = np.full((len(boards), *self._canvas), 255, np.uint8)
        pixels, (height, width) = canvas.reshape(-1), self._canvas
        origins = np.arange(len(boards)) * height * width + MAX_SHIFT * (width + 1)  # of each image, within its margin

        def stamp(pool: np.ndarray, picks: np.ndarray, corners: np.ndarray) -> None:
            rows, cols = np.arange(pool.shape[1])[:, None], np.arange(pool.shape[2])
            np.minimum.at(pixels, (corners.reshape(-1, 1, 1) + rows * width + cols).ravel(), pool[picks].ravel())

        def shifts(weights: list[float], *size: int) -> np.ndarray:
            ends = np.cumsum(weights)
            return ends.searchsorted(ends[-1] * rng.random(size), "right") - len(weights) // 2

        lines = ((self._glyphs.horizontal, self._grid.rows, width), (self._glyphs.vertical, self._grid.cols, 1))
        for pool, side, step in lines:
            places = LINE_START + PITCH * np.arange(side - 1) + shifts(PAPER_HEATMAP.lines, len(boards), side - 1)
            stamp(pool, (len(pool) * rng.random(places.size)).astype(int), origins[:, None] + step * places)
        which, cells = np.nonzero(boards)
        top, left = (
            MARK_START
            + PITCH * np.array(np.divmod(cells, self._grid.cols))
            + shifts(PAPER_HEATMAP.tiles, 2, len(cells))
        )
        draws, os = rng.random(len(cells)), len(self._glyphs.o)
        picks = np.where(boards[which, cells] == O, os * draws, os + len(self._glyphs.x) * draws).astype(int)
        stamp(self._marks, picks, origins[which] + top * width + left)
        return canvas[:, MAX_SHIFT:-MAX_SHIFT, MAX_SHIFT:-MAX_SHIFT].copy()

    def draw_plainly(self, boards: np.ndarray) -> np.ndarray:
        return render_plain(self._grid, boards, self._glyphs)


def _stretched(pool: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    return np.stack([np.asarray(Image.fromarray(line).resize(size, Image.Resampling.BOX)) for line in pool])
