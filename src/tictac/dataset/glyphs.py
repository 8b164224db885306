"""The pools of small pictures that boards are assembled from."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from tictac.core.errors import InputError
from tictac.core.pictures import open_picture
from tictac.game.board import Shape
from tictac.game.layout import LINE_WIDTH, MARK_SIZE, image_size

_SYSTEM_FILES = ("thumbs.db", "desktop.ini")
_FAINTEST_INK = 16  # grey levels below the paper


class Glyphs(NamedTuple):
    """uint8 arrays (pool, height, width), dark on white. Each is read from the folder of its name."""

    x: np.ndarray
    o: np.ndarray
    horizontal: np.ndarray
    vertical: np.ndarray


def load_glyphs(folder: Path, shape: Shape) -> Glyphs:
    height, width = image_size(shape)
    return Glyphs(
        x=_load_pool(folder / "x", MARK_SIZE, MARK_SIZE),
        o=_load_pool(folder / "o", MARK_SIZE, MARK_SIZE),
        horizontal=_load_pool(folder / "horizontal", LINE_WIDTH, width),
        vertical=_load_pool(folder / "vertical", height, LINE_WIDTH),
    )


def hold_out(glyphs: Glyphs, count: int, seed: int) -> tuple[Glyphs, Glyphs]:
    """Two sets with no X or O in common; the second has `count` of each."""
    most = min(len(glyphs.x), len(glyphs.o)) - 1
    if count > most:
        raise InputError(f"render.held_out_glyphs = {count}: should be at most {most} with these pools")
    rng = np.random.default_rng(seed)
    xs, os = rng.permutation(glyphs.x), rng.permutation(glyphs.o)
    return glyphs._replace(x=xs[count:], o=os[count:]), glyphs._replace(x=xs[:count], o=os[:count])


def _load_pool(folder: Path, height: int, width: int) -> np.ndarray:
    paths = [
        path
        for path in sorted(folder.glob("[!.]*"), key=lambda path: path.name)
        if path.is_file() and path.name.lower() not in _SYSTEM_FILES
    ]
    if not paths:
        raise InputError(f"render.glyphs: {folder} should hold at least one picture")
    return np.stack([_load_glyph(path, height, width) for path in paths])


def _load_glyph(path: Path, height: int, width: int) -> np.ndarray:
    """Crop a picture to its ink, scale it, and stretch it from black to white."""
    grey = np.asarray(open_picture(path, str(path)).convert("L"), np.float32)
    at_scale = min(grey.shape) == min(height, width)  # then its margins are part of the design
    ink = _ink(grey, grey.max(), path) if at_scale else _cropped(_ink_on_paper(grey, path))
    scaled = np.asarray(Image.fromarray(ink).resize((width, height), Image.Resampling.BOX))
    return np.rint(255 - 255 * scaled / scaled.max()).astype(np.uint8)


def _ink(grey: np.ndarray, paper: float, path: Path) -> np.ndarray:
    if paper - grey.min() < _FAINTEST_INK:
        if paper > 127:
            raise InputError(f"{path}: the picture is blank")
        return np.ones_like(grey)  # a solid bar
    return (paper - grey).clip(0) / (paper - grey.min())


def _ink_on_paper(grey: np.ndarray, path: Path) -> np.ndarray:
    border = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    if border.max() < (grey.min() + grey.max()) / 2:
        grey = 255 - grey  # light on dark
    ink = _ink(grey, float(np.percentile(grey, 90)), path)
    return np.where(ink > 0.3, ink, 0).astype(np.float32)  # drops grain and soft shadows


def _cropped(ink: np.ndarray) -> np.ndarray:
    rows, cols = np.nonzero(ink > 0.5)
    return ink[rows.min() : rows.max() + 1, cols.min() : cols.max() + 1]
