"""Drawing boards as small noisy pictures."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from tictac.core.errors import InputError
from tictac.core.settings import Settings
from tictac.dataset.glyphs import Glyphs
from tictac.game.board import O, X
from tictac.game.game import Game
from tictac.game.layout import LINE_START, MARK_START, MAX_SHIFT, PITCH, image_size

_CHUNK = 4096


def offsets(weights: list[float]) -> np.ndarray:
    """The shift in pixels that each weight of a heatmap stands for."""
    return np.arange(len(weights)) - len(weights) // 2


def chances(weights: list[float]) -> np.ndarray:
    """The weights, scaled to add up to 1."""
    relative = np.divide(weights, max(weights))  # first, since the sum of huge weights would overflow
    return relative / relative.sum()


def _usable(weights: list[float]) -> list[float]:
    if not weights or min(weights) < 0 or max(weights) == 0:
        raise InputError("should be a list of weights, none negative and at least one above 0")
    if np.abs(offsets(weights)[np.flatnonzero(weights)]).max() > MAX_SHIFT:
        raise InputError(f"should put no weight on a shift of more than {MAX_SHIFT} pixels")
    return weights


ShiftWeights = Annotated[list[float], AfterValidator(_usable)]
Noise = Annotated[float, Field(ge=0, le=1)]  # standard deviation, as a share of the grey range
Blur = Annotated[float, Field(ge=0, le=5)]  # standard deviation in pixels


class Heatmap(Settings):
    """The distribution of the random shift of each mark, and of each line of the grid."""

    tiles: ShiftWeights
    lines: ShiftWeights


class Damage(Settings):
    noise: Noise
    blur: Blur


UNSHIFTED = Heatmap(tiles=[1], lines=[1])
CLEAN = Damage(noise=0, blur=0)


def render(
    game: Game,
    boards: np.ndarray,
    glyphs: Glyphs,
    heatmap: Heatmap,
    damage: Damage,
    seed: int,
    corners: Sequence[int] | None = None,
) -> np.ndarray:
    """One picture per board: uint8 (n, height, width), dark on white.

    `corners` has the pixel at which an unshifted mark starts in each row, and likewise in each column.
    """
    corners = corners or usual_corners(game)
    # Two streams, so that adding noise leaves every mark where it was.
    placing, noising = np.random.default_rng(seed).spawn(2)
    images = np.empty((len(boards), *image_size(game)), np.uint8)
    for start in range(0, len(boards), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        drawn = _draw(game, boards[chunk], glyphs, heatmap, corners, placing)
        images[chunk] = _damage(drawn, damage, noising)
    return images


def usual_corners(game: Game) -> list[int]:
    return [MARK_START + PITCH * index for index in range(max(game.rows, game.cols))]


def render_plain(game: Game, boards: np.ndarray, glyphs: Glyphs) -> np.ndarray:
    """The one fixed picture of each board: the first glyph of each pool, unshifted."""
    return render(game, boards, Glyphs(*(pool[:1] for pool in glyphs)), UNSHIFTED, CLEAN, seed=0)


def _draw(
    game: Game, boards: np.ndarray, glyphs: Glyphs, heatmap: Heatmap, corners: Sequence[int], rng: np.random.Generator
) -> np.ndarray:
    height, width = image_size(game)
    # The margin catches whatever is shifted over the edge.
    canvas = np.full((len(boards), height + 2 * MAX_SHIFT, width + 2 * MAX_SHIFT), 255, np.uint8)

    def shifted(start: int, weights: list[float], count: int) -> np.ndarray:
        return start + rng.choice(offsets(weights), count, p=chances(weights))

    def stamp(which: np.ndarray, pool: np.ndarray, top: np.ndarray, left: np.ndarray) -> None:
        rows = MAX_SHIFT + top[:, None, None] + np.arange(pool.shape[1])[:, None]
        cols = MAX_SHIFT + left[:, None, None] + np.arange(pool.shape[2])
        place = which[:, None, None], rows, cols
        canvas[place] = np.minimum(canvas[place], pool[rng.integers(len(pool), size=len(which))])

    everyone, edge = np.arange(len(boards)), np.zeros(len(boards), int)
    for row in range(game.rows - 1):
        top = shifted(LINE_START + PITCH * row, heatmap.lines, len(boards))
        stamp(everyone, glyphs.horizontal, top, edge)
    for col in range(game.cols - 1):
        left = shifted(LINE_START + PITCH * col, heatmap.lines, len(boards))
        stamp(everyone, glyphs.vertical, edge, left)
    for cell, (row, col) in enumerate(np.ndindex(game.rows, game.cols)):
        for side, pool in ((X, glyphs.x), (O, glyphs.o)):
            which = np.flatnonzero(boards[:, cell] == side)
            top = shifted(corners[row], heatmap.tiles, len(which))
            left = shifted(corners[col], heatmap.tiles, len(which))
            stamp(which, pool, top, left)
    return canvas[:, MAX_SHIFT:-MAX_SHIFT, MAX_SHIFT:-MAX_SHIFT]


def _damage(images: np.ndarray, damage: Damage, rng: np.random.Generator) -> np.ndarray:
    if not (damage.noise or damage.blur):
        return images
    from scipy.ndimage import gaussian_filter  # the light install draws clean images without it

    grey = gaussian_filter(images.astype(np.float32), damage.blur, axes=(1, 2))
    grey += 255 * damage.noise * rng.standard_normal(grey.shape, np.float32)
    return np.rint(grey.clip(0, 255)).astype(np.uint8)
