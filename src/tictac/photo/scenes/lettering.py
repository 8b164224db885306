"""Printed characters, as masks from 0 to 255. The fonts come with matplotlib, so they are the same everywhere."""

import string
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tictac.photo.scenes.canvas import Canvas
from tictac.photo.scenes.randomness import SceneRandom
from tictac.photo.scenes.strokes import Point

MONO = ("DejaVuSansMono", "DejaVuSansMono-Bold")
SYMBOLS = "DejaVuSans"  # the one that has every character used here
_SANS = ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique", "cmss10", *MONO)
_SERIF = ("DejaVuSerif", "DejaVuSerif-Bold", "STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic", "cmtt10")
_POINTS = 40
_LINE, _CAPITAL = 48, 29  # heights in pixels, at that size
TYPED_SHAPE = (32, 16)  # of a character in a terminal


@cache
def _font(name: str, points: int) -> ImageFont.FreeTypeFont:
    path = Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")
    return ImageFont.truetype(path, points, layout_engine=ImageFont.Layout.BASIC)


@cache
def _glyph(font: str, character: str) -> np.ndarray:
    """A line high and as wide as it needs, with a capital in the middle."""
    face = _font(font, _POINTS)
    picture = Image.new("L", (round(face.getlength(character)) + 2, _LINE))
    ImageDraw.Draw(picture).text((1, (_LINE + _CAPITAL) // 2), character, 255, face, "ls")
    return np.asarray(picture)


@lru_cache(4096)
def typed(font: str, character: str) -> np.ndarray:
    """In a terminal's box, where rules reach their neighbours."""
    picture = Image.new("L", TYPED_SHAPE[::-1])
    ImageDraw.Draw(picture).text((8, 25), character, 255, _font(font, 27), "ms")
    return np.asarray(picture)


class Typeface(NamedTuple):
    font: str
    squeeze: float  # of the width
    weight: int  # pixels added to each stroke, or taken from it

    def print(self, canvas: Canvas, text: str, centre: Point, height: float, colour: np.ndarray) -> None:
        """`height` is that of a capital, in cells."""
        mask = np.hstack([_glyph(self.font if each.isascii() else SYMBOLS, each) for each in text])
        if self.weight:
            change = cv2.dilate if self.weight > 0 else cv2.erode
            mask = change(mask, np.ones((abs(self.weight) + 1,) * 2, np.uint8))
        half = np.array(mask.shape[::-1]) * [self.squeeze, 1] * height / _CAPITAL / 2
        canvas.stamp(mask, centre - half, centre + half, colour)


def any_typeface(rng: SceneRandom) -> Typeface:
    font = rng.choice(_SANS if rng.chance(0.75) else _SERIF)
    thinner = -1 if font.startswith("DejaVuSans") else 0  # the others' hairlines would vanish
    return Typeface(font, rng.scale(0.75, 1.2), rng.choice([0, 0, 0, thinner, 1, 2]))


def words(rng: SceneRandom, length: int) -> str:
    return "".join(rng.choices(string.ascii_lowercase * 2 + " " * 12 + "XOPET123:!(-", k=length))
