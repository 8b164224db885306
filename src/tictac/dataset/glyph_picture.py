"""From any picture of a mark or a line to a glyph: telling ink from paper, cropping and scaling."""

from pathlib import Path

import numpy as np
from PIL import Image

from tictac.core.errors import InputError
from tictac.core.pictures import open_picture

_FAINTEST_INK = 16  # grey levels below the paper
_RESEMBLES = 0.45  # the correlation with an ideal mark from which ink counts as that mark
_IDEAL = {
    "x": np.eye(5) + np.eye(5)[::-1] > 0,
    "o": np.abs(np.hypot(*np.mgrid[-2:3, -2:3]) - 2) < 0.5,
}


def read_glyph(path: Path, pool: str, height: int, width: int) -> np.ndarray:
    """uint8 (height, width), stretched from black ink to white paper. `pool` is x, o, horizontal or vertical."""
    grey = _as_grey(open_picture(path, str(path), keep_transparency=True))
    at_scale = min(grey.shape) == min(height, width)  # then its margins are part of the design
    if np.ptp(grey) < _FAINTEST_INK:
        if grey.max() > 127:
            raise InputError(f"{path}: the picture is blank")
        return np.zeros((height, width), np.uint8)  # a solid bar
    if pool in _IDEAL and not at_scale:
        grey = _inside_any_frames(grey)
    if _is_light_on_dark(grey, pool, at_scale):
        grey = 255 - grey
    ink = _ink(grey, grey.max()) if at_scale else _cropped(_ink_on_paper(grey))
    scaled = _scaled(ink, height, width)
    return np.rint(255 - 255 * scaled / scaled.max()).astype(np.uint8)


def _as_grey(picture: Image.Image) -> np.ndarray:
    """Grey levels, with whatever is transparent as white paper."""
    grey = np.asarray(picture.convert("L"), np.float32)
    if picture.mode != "RGBA":
        return grey
    cover = np.asarray(picture.getchannel("A"), np.float32)
    dark_share = cover[grey < 200].sum() / max(cover.sum(), 1)
    if cover.min() < 255 and dark_share < 0.1:  # light ink would vanish on white, so all that shows counts as ink
        return 255 - cover
    return np.asarray(Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("L"), np.float32)


def _inside_any_frames(grey: np.ndarray) -> np.ndarray:
    """A frame is a closed rectangle with a mark somewhere inside: a drawn box, or a tile of another tone."""
    innermost = inside = grey
    middle = (grey.min() + grey.max()) / 2
    while True:
        is_dark = inside < middle
        dark_share = np.concatenate([is_dark[0], is_dark[-1], is_dark[:, 0], is_dark[:, -1]]).mean()
        if 0.05 < dark_share < 0.95:  # something touches the edge, so this is the mark
            return innermost
        rows, cols = np.nonzero(is_dark != (dark_share > 0.5))
        if not len(rows) or min(np.ptp(rows), np.ptp(cols)) < 2:  # the last rectangle was solid, and is the mark itself
            return innermost
        innermost, inside = inside, inside[rows.min() : rows.max() + 1, cols.min() : cols.max() + 1]
        if inside.shape == innermost.shape:
            return innermost


def _is_light_on_dark(grey: np.ndarray, pool: str, at_scale: bool) -> bool:
    darkness = _ink(grey, grey.max())
    border = np.concatenate([darkness[0], darkness[-1], darkness[:, 0], darkness[:, -1]]) > 0.5
    if not at_scale and border.min() == border.max():  # a margin all round is paper
        return bool(border[0])
    # Ink touches the edge, and may even outweigh the paper, as in a 5x5 O. So ask which tone has the right shape.
    if pool not in _IDEAL:
        return _is_light_line(darkness if pool == "horizontal" else darkness.T, at_scale)
    if at_scale:
        # With so few pixels the shape alone can mislead, so being the rarer tone counts too, up to a point.
        rarity = np.clip(3 * (darkness.mean() - 0.5), -0.4, 0.4)
        return bool(border.any() and _resemblance(1 - darkness, _IDEAL[pool]) + rarity > 0)
    dark, light = (_resemblance(_cropped(ink), _IDEAL[pool]) for ink in (darkness, 1 - darkness))
    if max(dark, light) > _RESEMBLES:
        return light > dark
    return bool(border.mean() > 0.5 and darkness.mean() > 0.5)  # some other symbol


def _is_light_line(darkness: np.ndarray, at_scale: bool) -> bool:
    """`darkness` (across, along) of a line that touches the edge."""
    long_sides = (darkness[[0, -1]] > 0.5).mean()
    if not at_scale and not 0.25 < long_sides < 0.75:  # the line keeps away from them, so they are paper
        return bool(long_sides > 0.5)
    # Otherwise ink is the tone that runs unbroken from end to end, while paper shows only here and there.
    dark_run, light_run = ((ink.max(axis=0) > 0.5).mean() for ink in (darkness, 1 - darkness))
    return bool(light_run == 1 and dark_run < 1)


def _resemblance(ink: np.ndarray, ideal: np.ndarray) -> float:
    small = _scaled(ink, *ideal.shape)
    return float(np.corrcoef(small.ravel(), ideal.ravel())[0, 1]) if np.ptp(small) else 0.0


def _ink(grey: np.ndarray, paper: float) -> np.ndarray:
    """0 for the paper and anything lighter, 1 for the darkest pixel."""
    return (paper - grey).clip(0) / (paper - grey.min())


def _ink_on_paper(grey: np.ndarray) -> np.ndarray:
    paper = float(np.percentile(grey, 90))  # not the lightest pixel, which may be glare
    ink = _ink(grey, paper if paper - grey.min() >= _FAINTEST_INK else grey.max())
    return np.where(ink > 0.3, ink, 0).astype(np.float32)  # drops grain and soft shadows


def _cropped(ink: np.ndarray) -> np.ndarray:
    rows, cols = np.nonzero(ink > 0.5)
    return ink[rows.min() : rows.max() + 1, cols.min() : cols.max() + 1]


def _scaled(ink: np.ndarray, height: int, width: int) -> np.ndarray:
    return np.asarray(Image.fromarray(ink).resize((width, height), Image.Resampling.BOX))
