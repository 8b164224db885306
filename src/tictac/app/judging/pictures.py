"""The shipped networks, as the command and the page use them on a picture."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image

from tictac.agents.vision import VisionPlayer
from tictac.app.judging.result import Result, result_of
from tictac.core.errors import InputError
from tictac.core.paths import SHIPPED
from tictac.core.pictures import open_picture
from tictac.core.whole_files import replacing
from tictac.photo.overlay import draw_reading
from tictac.photo.reader import ENOUGH_PIXELS, PhotoReader, Reading
from tictac.solver.judgement import Judgement, judge_board, verdict_name, x_first


class VisionVerdict(NamedTuple):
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


def vision_opinion(judgement: Judgement) -> VisionVerdict | None:
    """What the `vision` network makes of the board, drawn in its own glyphs; None if no game leads there."""
    if judgement.first is None:
        return None
    chances = _vision().chances(x_first(judgement.board, judgement.first))[0]
    return VisionVerdict(verdict_name(int(chances.argmax()), judgement.first), round(float(chances.max()), 4))


def judge_picture(item: str, first: str, save_to: Path | None) -> Result:
    picture, reading = read_picture(Path(item), item)
    result = Result(item, None, round(reading.confidence, 4))
    if reading.board:
        judgement = judge_board(reading.board, first)
        opinion = vision_opinion(judgement)
        result = replace(result_of(item, judgement, result.confidence), vision=opinion._asdict() if opinion else None)
    boards = tuple(
        {"board": each.board, "confidence": round(each.confidence, 4), "sure": each.sure} for each in reading.boards
    )
    result = replace(
        result, sure=reading.sure, doubtful_cells=reading.doubtful_cells, boards=boards, crowded=reading.is_crowded
    )
    if save_to is None:
        return result
    try:
        target = _free_name(save_to, Path(item).stem)
        with replacing(target) as partial:
            draw_reading(picture, reading).save(partial)
    except OSError as error:
        raise InputError(f"{item}: cannot be saved in {save_to}: {error.strerror}") from None
    return replace(result, saved=str(target))


def _free_name(folder: Path, stem: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    target, number = folder / f"{stem}-read.png", 1
    while target.exists():
        number += 1
        target = folder / f"{stem}-read-{number}.png"
    return target
