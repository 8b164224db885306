"""The pools of small pictures that boards are assembled from."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from tictac.core.errors import InputError
from tictac.core.paths import exists, visible_entries
from tictac.game.game import Game
from tictac.game.layout import LINE_WIDTH, MARK_SIZE, image_size

_SYSTEM_FILES = ("thumbs.db", "desktop.ini")


class Glyphs(NamedTuple):
    """uint8 arrays (pool, height, width), dark on white. Each is read from the folder of its name."""

    x: np.ndarray
    o: np.ndarray
    horizontal: np.ndarray
    vertical: np.ndarray


def load_glyphs(folder: Path, game: Game, key: str = "render.glyphs") -> Glyphs:
    """`key` names the setting in messages."""
    empty = next((name for name in Glyphs._fields if not glyph_files(folder / name)), None)
    if empty:
        raise InputError(f"{key}: {folder / empty} should hold at least one picture")
    height, width = image_size(game)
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


def glyph_files(folder: Path) -> list[Path]:
    """The pictures of one pool, without the files that file managers leave behind."""
    entries = visible_entries(folder) if exists(folder) else []
    return [path for path in entries if path.is_file() and path.name.lower() not in _SYSTEM_FILES]


def _load_pool(folder: Path, height: int, width: int) -> np.ndarray:
    from tictac.dataset.glyph_picture import read_glyph  # the light install lacks its decoders

    return np.stack([read_glyph(path, folder.name, height, width) for path in glyph_files(folder)])
