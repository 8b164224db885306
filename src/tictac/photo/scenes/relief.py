"""Things with depth: each casts a shadow, shows a side, and has a lit and a dark edge."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from tictac.photo.scenes.canvas import Canvas, any_colour
from tictac.photo.scenes.randomness import SceneRandom

FULL = np.array([255.0])  # the colour in which to draw a shape


def stuff_colour(rng: SceneRandom) -> np.ndarray:
    """Wood, something white or black, or paint."""
    wood = np.array([1, rng.uniform(0.65, 0.9), rng.uniform(0.35, 0.7)]) * rng.uniform(90, 250)
    plain = np.full(3, rng.choice([rng.uniform(15, 60), rng.uniform(190, 255)]))
    return rng.choice([wood, wood, plain, any_colour(rng)])


class Relief:
    """One lamp and one viewpoint. A thing's top lies where it is drawn, and the rest of it falls away from there."""

    def __init__(self, rng: SceneRandom, canvas: Canvas) -> None:
        self.rng, self.canvas, self.side = rng, canvas, len(canvas.image)
        self.shadow = rng.noise(2).clip(-1.5, 1.5) * 0.6  # its way and length, per unit of height
        self.darkness, self.softness = rng.uniform(0.25, 0.7), rng.uniform(0.15, 0.6)
        self.lean = rng.noise(2).clip(-1.5, 1.5) * rng.choice([0.1, 0.5])  # where a thing's foot appears
        self.nearness = rng.choice([0, rng.uniform(0.1, 0.4)])  # from close by, feet draw toward the middle

    def surface(self, colour: np.ndarray) -> np.ndarray:
        """A picture of that material: grained, speckled or smooth."""
        rng = self.rng
        shape = rng.choice([(70, 5), (5, 70), (30, 3), (3, 30), (110, 110), (40, 40), (6, 6)])
        grain = cv2.resize(rng.noise(*shape), (self.side, self.side))
        return cv2.transform(cv2.convertScaleAbs(grain, None, rng.scale(1, 14), 128), colour[:, None] / 128)

    def add(self, draw: Callable[[Canvas], object], colour: np.ndarray, height: float) -> None:
        """`draw` gives the thing's top, in FULL. `height` is in cells."""
        top = np.zeros((self.side, self.side), np.uint8)
        draw(replace(self.canvas, image=top, ground=np.zeros(1)))
        pixels = height * self.canvas.cell_pixels
        body: np.ndarray = top
        for depth in (0.33, 0.67, 1):
            body = cv2.max(body, self._shifted(top, self.lean * pixels * depth, 1 - self.nearness * height * depth))
        shade = cv2.blur(self._shifted(body, self.shadow * pixels), (1 + 2 * round(self.softness * pixels + 0.5),) * 2)
        self._paint(shade, self.darkness, np.zeros_like(self.canvas.image))
        material = self.surface(colour)
        self._paint(body, 1, cv2.convertScaleAbs(material, None, self.rng.uniform(0.45, 0.9)))
        # An edge that faces the lamp is lighter than the top, and one that faces away darker.
        toward_shadow = self.shadow / (np.hypot(*self.shadow) + 0.01) * self.rng.uniform(0.7, 2)
        lit = cv2.addWeighted(self._shifted(top, -toward_shadow), 0.5, self._shifted(top, toward_shadow), -0.5, 128)
        bevel = self.rng.uniform(0, 0.4)
        self._paint(top, 1, cv2.addWeighted(material, 1, cv2.merge([lit] * 3), bevel, -128 * bevel))

    def _shifted(self, mask: np.ndarray, by: np.ndarray, zoom: float = 1) -> np.ndarray:
        right, down = by + (1 - zoom) * self.canvas.pixels(np.zeros(2))
        return cv2.warpAffine(mask, np.array([[zoom, 0, right], [0, zoom, down]]), mask.shape)

    def _paint(self, mask: np.ndarray, strength: float, picture: np.ndarray) -> None:
        left, top, width, height = cv2.boundingRect(mask)
        if width:
            part = np.s_[top : top + height, left : left + width]
            cover = mask[part] * np.float32(strength / 255)
            self.canvas.image[part] = cv2.blendLinear(picture[part], self.canvas.image[part], cover, 1 - cover)
