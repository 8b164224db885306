"""The image data set: which positions are drawn, how often, and with which glyphs."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from pydantic import Field

from tictac.core.errors import InputError
from tictac.core.seeds import derive_seed
from tictac.dataset.glyphs import Glyphs, hold_out
from tictac.dataset.labels import Labels
from tictac.dataset.render import Damage, Heatmap, offsets, render, usual_corners
from tictac.dataset.sampling import spread_sample
from tictac.game.examples import Examples
from tictac.game.game import Game
from tictac.game.layout import MAX_SHIFT, image_size

MAX_MEGABYTES = 2100


class RenderSettings(Damage):
    images_per_position: int = Field(ge=1)
    fresh_per_position: int = Field(ge=1)
    max_positions: int = Field(ge=1)
    glyphs: str
    held_out_glyphs: int = Field(ge=0)
    ink: float = Field(gt=0, le=1)  # how dark the glyphs are drawn
    mark_corners: list[int] | None


class DataSet(NamedTuple):
    main: Examples  # to be split; a position's images are consecutive
    fresh: Examples  # further images of the same positions, never trained on
    held_out: np.ndarray  # which images of `main` use the held-out glyphs


def draw_data_set(labels: Labels, glyphs: Glyphs, heatmap: Heatmap, settings: RenderSettings, seed: int) -> DataSet:
    game, candidates = labels.game, np.flatnonzero(labels.in_subset)
    if not game.fits_a_table and len(candidates) > settings.max_positions:
        raise InputError(
            f"render.max_positions = {settings.max_positions}: would leave out some of the {len(candidates):,} "
            "positions that positions.sampled gave; raise the one or lower the other"
        )
    _check_size(min(len(candidates), settings.max_positions), image_size(game), settings)
    require_room(settings.mark_corners, game, heatmap)
    sample_seed = derive_seed(seed, "sample")
    chosen = candidates[spread_sample(labels.marks()[candidates], game.cells, settings.max_positions, sample_seed)]

    def draw(copies: int, pools: Glyphs, purpose: str) -> Examples:
        ids = chosen.repeat(copies)
        boards = labels.boards(ids)
        images = render(game, boards, pools, heatmap, settings, derive_seed(seed, purpose), settings.mark_corners)
        return Examples(game, images, boards, labels.label[ids])

    (usual, novel), copies = glyph_pools(glyphs, settings, seed), settings.images_per_position
    main = draw(copies, usual, "main")
    rows = chosen.repeat(copies)
    main = replace(main, move_results=labels.results_of_moves(rows), turned_labels=labels.labels_when_turned(rows))
    held_out = np.zeros(len(main), bool)
    if settings.held_out_glyphs:
        held_out[copies - 1 :: copies] = True
        main.images[held_out] = draw(1, novel, "held out").images
    return DataSet(main, draw(settings.fresh_per_position, novel, "fresh"), held_out)


def glyph_pools(glyphs: Glyphs, settings: RenderSettings, seed: int) -> tuple[Glyphs, Glyphs]:
    """Those for the training images and those for fresh ones, which are the same unless some are held out."""
    inked = Glyphs(*(np.rint(255 - settings.ink * (255 - pool)).astype(np.uint8) for pool in glyphs))
    if not settings.held_out_glyphs:
        return inked, inked
    return hold_out(inked, settings.held_out_glyphs, derive_seed(seed, "glyphs"))


def require_room(corners: list[int] | None, game: Game, heatmap: Heatmap) -> None:
    if corners is None:
        return
    usual, shifts = usual_corners(game), offsets(heatmap.tiles)[np.flatnonzero(heatmap.tiles)]
    if len(corners) != len(usual) or np.abs(np.subtract(corners, usual)[:, None] + shifts).max() > MAX_SHIFT:
        raise InputError(
            f"render.mark_corners = {corners}: should be null, or {len(usual)} numbers that keep every mark within "
            f"{MAX_SHIFT} pixels of {usual}, with the shifts of `tiles` added"
        )


def _check_size(positions: int, size: tuple[int, int], settings: RenderSettings) -> None:
    copies = settings.images_per_position + settings.fresh_per_position
    megabytes = positions * copies * size[0] * size[1] / 1e6
    if megabytes > MAX_MEGABYTES:
        raise InputError(
            f"render.images_per_position = {settings.images_per_position} and "
            f"render.fresh_per_position = {settings.fresh_per_position}, for {positions:,} positions "
            f"(render.max_positions), need {megabytes:,.0f} MB: the limit is {MAX_MEGABYTES:,} MB"
        )
