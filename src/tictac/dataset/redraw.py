"""Drawing the test positions otherwise than the training images, to measure what a distribution shift costs."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from tictac.core.errors import InputError
from tictac.core.seeds import derive_seed
from tictac.core.settings import Settings
from tictac.dataset.glyphs import Glyphs, load_glyphs
from tictac.dataset.images import RenderSettings, glyph_pools, require_room
from tictac.dataset.render import Blur, Heatmap, Noise, ShiftWeights, render
from tictac.game.examples import Examples


class RedrawSettings(Settings):
    """None means as in training."""

    tiles: ShiftWeights | None
    lines: ShiftWeights | None
    noise: Noise | None
    blur: Blur | None
    glyphs: str | None = Field(min_length=1)
    folder: str | None = Field(min_length=1)  # of pictures that take the place of the test images

    @model_validator(mode="after")
    def _draws_or_reads(self) -> Self:
        if self.folder and len(self.changes()) > 1:
            raise InputError("the pictures of a folder are not drawn, so beside it the other keys should be null")
        return self

    def changes(self) -> dict[str, object]:
        return self.model_dump(exclude_none=True)


class TrainingImages(NamedTuple):
    """How they were drawn. `seed` is that of the stage `render`."""

    glyphs: Glyphs
    heatmap: Heatmap
    settings: RenderSettings
    seed: int


def redraw(examples: Examples, training: TrainingImages, wanted: RedrawSettings) -> Examples:
    """New images of the same positions."""
    glyphs, settings = training.glyphs, training.settings
    if wanted.glyphs:
        glyphs = load_glyphs(Path(wanted.glyphs), examples.game, "test_images.glyphs")
        settings = settings.model_copy(update={"held_out_glyphs": 0})
    heatmap = training.heatmap.model_copy(update=wanted.model_dump(include={"tiles", "lines"}, exclude_none=True))
    damage = settings.model_copy(update=wanted.model_dump(include={"noise", "blur"}, exclude_none=True))
    require_room(settings.mark_corners, examples.game, heatmap)
    _, pools = glyph_pools(glyphs, settings, training.seed)
    seed = derive_seed(training.seed, "test")
    images = render(examples.game, examples.boards, pools, heatmap, damage, seed, settings.mark_corners)
    return replace(examples, images=images)


def shifts_up_to(pixels: int) -> RedrawSettings:
    """Every shift of a mark or a line up to that size is equally likely."""
    weights = [1.0] * (2 * pixels + 1)
    return RedrawSettings(tiles=weights, lines=weights, noise=None, blur=None, glyphs=None, folder=None)
