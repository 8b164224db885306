"""The shipped networks, as the command and the page use them on a picture."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image

from tictac.core.pictures import open_picture
from tictac.game.judgement import Judgement, verdict_name, x_first
from tictac.photo.reader import ENOUGH_PIXELS, PhotoReader, Reading
from tictac.players.loading import SHIPPED
from tictac.players.vision import VisionPlayer


class Opinion(NamedTuple):
    verdict: str
    chance: float


@cache
def _reader() -> PhotoReader:
    return PhotoReader.load(SHIPPED)


@cache
def _vision() -> VisionPlayer:
    return VisionPlayer.load(SHIPPED / "vision.safetensors")


def read_picture(
    source: Path | BinaryIO, name: str, limits: Mapping[str, int] | None = None
) -> tuple[Image.Image, Reading]:
    picture = open_picture(source, name, ENOUGH_PIXELS, limits=limits)
    return picture, _reader().read(np.asarray(picture))


def vision_opinion(judgement: Judgement) -> Opinion | None:
    """What the `vision` network makes of the board, drawn in its own glyphs; None if no game leads there."""
    if judgement.first is None:
        return None
    chances = _vision().opinion(x_first(judgement.board, judgement.first))[0]
    return Opinion(verdict_name(int(chances.argmax()), judgement.first), round(float(chances.max()), 4))
