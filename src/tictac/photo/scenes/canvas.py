"""A picture that is drawn on in a board's coordinates, and the pens to draw with."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

import cv2
import numpy as np

from tictac.photo.scenes.randomness import SceneRandom
from tictac.photo.scenes.strokes import Point, box

_SUBPIXEL_BITS = 4
_FONTS = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX)


class Pen(NamedTuple):
    colour: np.ndarray
    width: float  # in cells


@dataclass(frozen=True)
class Canvas:
    image: np.ndarray  # uint8 RGB, drawn on in place
    ground: np.ndarray  # the colour of the surface
    view: np.ndarray  # a homography from cells to pixels
    cell_pixels: float

    def copy(self) -> "Canvas":
        return replace(self, image=self.image.copy())

    def moved(self, right: float, down: float, zoom: float = 1) -> "Canvas":
        """The same picture, with its origin elsewhere."""
        view = self.view @ [[zoom, 0, right], [0, zoom, down], [0, 0, 1]]
        return replace(self, view=view, cell_pixels=self.cell_pixels * zoom)

    def pixels(self, points: np.ndarray) -> np.ndarray:
        projected = points @ self.view[:, :2].T + self.view[:, 2]
        return projected[..., :2] / np.maximum(projected[..., 2:], 0.05)  # stops short of the horizon

    def draw(self, paths: Iterable[np.ndarray], pen: Pen) -> None:
        width = pen.width * self.cell_pixels
        colour = self.faded(pen.colour, min(0.3 + width, 1))  # a line thinner than a pixel looks paler
        lines = self._fixed(paths)
        cv2.polylines(self.image, lines, False, colour.tolist(), max(1, round(width)), cv2.LINE_AA, _SUBPIXEL_BITS)

    def fill(self, outline: np.ndarray, colour: np.ndarray) -> None:
        self.fill_all([outline], colour)

    def fill_all(self, outlines: Iterable[np.ndarray], colour: np.ndarray) -> None:
        for outline in self._fixed(outlines):  # one at a time, or their overlaps would be left blank
            cv2.fillPoly(self.image, [outline], colour.tolist(), cv2.LINE_AA, _SUBPIXEL_BITS)

    def stamp(self, mask: np.ndarray, low: np.ndarray, high: np.ndarray, colour: np.ndarray) -> None:
        """Paint through `mask`, which is stretched from the corner `low` to the corner `high`."""
        corners = self.pixels(box(*low, *high))
        start = np.maximum(np.floor(corners.min(axis=0)).astype(int), 0)
        end = np.minimum(np.ceil(corners.max(axis=0)).astype(int) + 1, len(self.image))
        if (end <= start).any():
            return
        # Warping skips pixels, so shrink it first.
        size = np.clip(np.rint(1.3 * (high - low) * self.cell_pixels).astype(int), 1, mask.shape[::-1])
        mask, step = cv2.resize(mask, size.tolist(), interpolation=cv2.INTER_AREA), (high - low) / size
        to_cells = np.array([[step[0], 0, low[0] + step[0] / 2], [0, step[1], low[1] + step[1] / 2], [0, 0, 1]])
        to_part = np.array([[1, 0, -start[0]], [0, 1, -start[1]], [0, 0, 1]]) @ self.view @ to_cells
        cover = cv2.warpPerspective(mask, to_part, (end - start).tolist()) * np.float32(1 / 255)
        part = self.image[start[1] : end[1], start[0] : end[0]]
        part[:] = cv2.blendLinear(plain(cover.shape, colour), part, cover, 1 - cover)

    def write(self, rng: SceneRandom, text: str, start: Point, height: float, colour: np.ndarray) -> None:
        place = self.pixels(np.array(start)).astype(int).tolist()
        size, weight = max(height * self.cell_pixels / 22, 0.2), rng.randint(1, 2)
        cv2.putText(self.image, text, place, rng.choice(_FONTS), size, colour.tolist(), weight, cv2.LINE_AA)

    def faded(self, colour: np.ndarray, strength: float) -> np.ndarray:
        return self.ground + strength * (colour - self.ground)

    def _fixed(self, paths: Iterable[np.ndarray]) -> list[np.ndarray]:
        """In OpenCV's fixed-point pixels. All are projected at once, since numpy's cost is per call."""
        paths = list(paths)
        if not paths:
            return []
        points = (self.pixels(np.concatenate(paths)) * (1 << _SUBPIXEL_BITS)).astype(np.int32)
        return [points[start:end] for start, end in pairwise(accumulate(map(len, paths), initial=0))]


def plain(shape: tuple[int, ...], colour: np.ndarray) -> np.ndarray:
    return cv2.rectangle(np.empty((*shape, 3), np.uint8), (0, 0), shape[::-1], colour.tolist(), -1)


def any_colour(rng: SceneRandom) -> np.ndarray:
    colour = np.array([rng.uniform(0, 255) for _ in range(3)])
    return colour + rng.random() ** 2 * (colour.mean() - colour)


def ink_for(rng: SceneRandom, ground: np.ndarray) -> np.ndarray:
    """A colour that can be seen on `ground`."""
    if rng.chance(0.45):
        return np.full(3, rng.uniform(0, 70) if ground.mean() > 125 else rng.uniform(190, 255))
    while np.abs((colour := any_colour(rng)) - ground).mean() < 55:
        pass
    return colour


def clear_ink_for(rng: SceneRandom, ground: np.ndarray) -> np.ndarray:
    """For small print, which compression wipes out unless it differs in lightness too."""
    while abs(((colour := ink_for(rng, ground)) - ground) @ [0.3, 0.59, 0.11]) < 55:
        pass
    return colour
