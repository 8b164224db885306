"""Generate the glyph pools: python assets/generate_glyphs.py

Strokes are drawn large and averaged down, so that each glyph has its own soft edges.
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

SCALE = 32
MARKS, LINES = 10, 4
FEW_MARKS, FEW_LINES = 3, 1  # as many as the authors' code has


def shrink(strokes: list[np.ndarray], pen: float, width: int, height: int) -> Image.Image:
    large = Image.new("L", (width * SCALE, height * SCALE), 255)
    for stroke in strokes:
        points = [tuple(point) for point in stroke * SCALE]
        ImageDraw.Draw(large).line(points, fill=0, width=round(pen * SCALE), joint="curve")
    return large.reduce(SCALE)


def cross(rng: np.random.Generator, wobble: float) -> Image.Image:
    ends = np.array([[[0.2, 0.2], [4.8, 4.8]], [[4.8, 0.2], [0.2, 4.8]]])
    strokes = list(ends + wobble * rng.uniform(-0.7, 0.7, ends.shape))
    return shrink(strokes, 1 + wobble * rng.uniform(-0.3, 0.2), 5, 5)


def ring(rng: np.random.Generator, wobble: float) -> Image.Image:
    turn = np.linspace(0, 2 * np.pi - wobble * max(0, rng.uniform(-1, 0.9)), 60)
    angle = rng.uniform(0, 2 * np.pi) + turn
    radii = 2 - wobble * rng.uniform(0, 0.5, 2)
    slant = wobble * rng.uniform(-0.3, 0.3)
    points = 2.5 + radii * np.stack([np.cos(angle), np.sin(angle + slant)], axis=1)
    return shrink([points], 1 + wobble * rng.uniform(-0.3, 0.1), 5, 5)


def line(rng: np.random.Generator, wobble: float) -> Image.Image:
    along = np.linspace(0, 28, 60)
    wave = np.sin(along * rng.uniform(0.1, 0.35) + rng.uniform(0, 2 * np.pi))
    across = 0.5 + wobble * (0.5 + 0.5 * wave)
    return shrink([np.stack([along, across], axis=1)], 1 + wobble * rng.uniform(0, 0.3), 28, 2)


def main() -> None:
    rng = np.random.default_rng(0)
    for name, draw in {"x": cross, "o": ring, "horizontal": line, "vertical": line}.items():
        count, few = (LINES, FEW_LINES) if draw is line else (MARKS, FEW_MARKS)
        for index in range(count):
            glyph = draw(rng, float(index > 0))  # the first of each pool is the neat one
            if name == "vertical":
                glyph = glyph.transpose(Image.Transpose.TRANSPOSE)
            for pools in ("glyphs", "few_glyphs") if index < few else ("glyphs",):
                (folder := Path(__file__).parent / pools / name).mkdir(parents=True, exist_ok=True)
                glyph.save(folder / f"{index:02}.png")


if __name__ == "__main__":
    main()
