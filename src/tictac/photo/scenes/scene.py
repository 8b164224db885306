"""A synthetic picture of a board, or of something else."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from tictac.photo.scenes import buttons, camera, drawings, lookalikes, solids, surroundings, terminals
from tictac.photo.scenes.canvas import Canvas, plain
from tictac.photo.scenes.contents import Subject
from tictac.photo.scenes.randomness import SceneRandom

SIDE = 224


class Scene(NamedTuple):
    image: np.ndarray  # uint8 (SIDE, SIDE, 3)
    board: str | None
    crossings: np.ndarray  # (4, 2) in pixels; without a board, of whatever might be taken for a middle cell


class Staged(NamedTuple):
    """A scene with all that is known of it."""

    image: np.ndarray
    subject: Subject  # its places are in pixels
    kind: str

    @property
    def board(self) -> str | None:
        cells = self.subject.cells or ""
        return "".join(cell if cell in "XO" else "." for cell in cells) if self.subject.is_board else None


class _Kind(NamedTuple):
    paint: Callable[[SceneRandom, Canvas], Subject]
    weight: float
    screenshots: float  # the share that no camera has a part in


BOARDS = {
    "paper": _Kind(partial(drawings.drawn_board, on_screen=False), 44, 0),
    "tape": _Kind(drawings.taped_board, 9, 0),
    "paint program": _Kind(partial(drawings.drawn_board, on_screen=True), 7, 0.8),
    "buttons": _Kind(buttons.program_board, 17, 0.85),
    "terminal": _Kind(terminals.typed_board, 18, 0.92),
    "pieces": _Kind(solids.board_with_pieces, 20, 0.4),
}
LOOKALIKES = {
    "other drawing": _Kind(partial(drawings.drawn_lookalike, on_screen=False), 30, 0),
    "other graphic": _Kind(partial(drawings.drawn_lookalike, on_screen=True), 7, 0.8),
    "keypad": _Kind(buttons.keypad, 11, 0.6),
    "puzzle": _Kind(buttons.puzzle, 16, 0.75),
    "larger game": _Kind(buttons.larger_game, 8, 0.85),
    "typed puzzle": _Kind(terminals.typed_puzzle, 4, 0.92),
    "typed table": _Kind(terminals.typed_table, 3, 0.92),
    "loose pieces": _Kind(solids.pieces_without_a_board, 4, 0.4),
    "cube": _Kind(lookalikes.cube_face, 10, 0.35),
    "picture puzzle": _Kind(lookalikes.picture_puzzle, 3, 0.8),
    "pattern lock": _Kind(lookalikes.pattern_lock, 6, 0.85),
    "hash sign": _Kind(lookalikes.hash_sign, 6, 0.7),
}
# Cut down to nine cells, these could be boards. So they are shown smaller, and never cropped.
LARGER = {"other drawing", "other graphic", "larger game", "typed table", "loose pieces"}


def stage(rng: SceneRandom, span: float, with_board: bool) -> Staged:
    """`span` is the width of three cells, as a share of the frame."""
    kinds = BOARDS if with_board else LOOKALIKES
    (name,) = rng.choices(list(kinds), [kind.weight for kind in kinds.values()])
    is_screenshot = rng.chance(kinds[name].screenshots)
    reach = 2 if name in LARGER else 1.3
    cell_pixels, ground = span * SIDE / 3 * 1.3 / reach, surroundings.surface_colour(rng)
    view = camera.viewpoint(rng, SIDE, cell_pixels, head_on=is_screenshot and rng.chance(0.95), reach=reach)
    canvas = Canvas(plain((SIDE, SIDE), ground), ground, view, cell_pixels)
    subject = kinds[name].paint(rng, canvas)
    image = canvas.image if is_screenshot else camera.photograph(rng, canvas.image)
    if is_screenshot and rng.chance(0.2):
        image = camera.shade(rng, image)
    if is_screenshot and rng.chance(0.2):  # enlarged from a smaller one
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.006, 0.018) * cell_pixels)
    if rng.chance(0.4):
        image = camera.compress(rng, image)
    crossings, *neighbours = map(canvas.pixels, (subject.crossings, *subject.neighbours))
    return Staged(image, subject._replace(crossings=crossings, neighbours=tuple(neighbours)), name)


def make_scene(rng: SceneRandom, span: float, with_board: bool) -> Scene:
    staged = stage(rng, span, with_board)
    return Scene(staged.image, staged.board, staged.subject.crossings)
