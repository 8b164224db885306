"""A synthetic picture of a board, or of something else."""

from typing import NamedTuple

import cv2
import numpy as np

from tictac.photo.geometry import MIDDLE_CELL
from tictac.photo.scenes import camera, surroundings
from tictac.photo.scenes.canvas import Canvas
from tictac.photo.scenes.decoys import DECOYS
from tictac.photo.scenes.dice import Dice
from tictac.photo.scenes.grids import Artist, draw_board

SIDE = 224
_BOARD_REACH = 1.75  # cells from the middle that are kept free of litter


class Scene(NamedTuple):
    image: np.ndarray  # uint8 (SIDE, SIDE, 3)
    board: str | None
    crossings: np.ndarray  # (4, 2) in pixels; without a board, of whatever might be taken for a middle cell


def make_scene(dice: Dice, span: float, with_board: bool) -> Scene:
    """`span` is the width of three cells, as a share of the frame."""
    on_screen = dice.chance(0.17)
    cell_pixels, ground = span * SIDE / 3, surroundings.surface_colour(dice)
    view = camera.viewpoint(dice, SIDE, cell_pixels, head_on=on_screen and dice.chance(0.85))
    blank = cv2.rectangle(np.empty((SIDE, SIDE, 3), np.uint8), (0, 0), (SIDE, SIDE), ground.tolist(), -1)
    canvas = Canvas(blank, ground, view, cell_pixels)
    artist = Artist(dice, canvas, printed=dice.chance(0.55 if on_screen else 0.2))
    if not on_screen:
        _prepare_surface(dice, canvas, artist)
    surface = canvas.image.copy()

    if dice.chance(0.45):
        surroundings.litter(dice, canvas, artist.pen, _BOARD_REACH if with_board else 0, dice.randint(1, 9))
    if dice.chance(0.25):
        surroundings.specks(dice, canvas, artist.pen)
    board, crossings = None, MIDDLE_CELL
    if with_board:
        board, crossings = draw_board(artist)
    elif dice.chance(0.15):
        surroundings.jumble(dice, canvas)
    elif dice.chance(0.06):
        surroundings.page_of_text(dice, canvas, artist.pen.colour)
    else:
        dice.choice(DECOYS)(artist)
    if not on_screen and dice.chance(0.7):
        _wear(dice, canvas.image, surface)
    if dice.chance(0.35):
        surroundings.put_on_table(dice, canvas, _BOARD_REACH - 0.15 if with_board else dice.uniform(0.5, 5))
    image = canvas.image if on_screen and dice.chance(0.8) else camera.photograph(dice, canvas.image)
    return Scene(camera.compress(dice, image) if dice.chance(0.4) else image, board, canvas.pixels(crossings))


def _prepare_surface(dice: Dice, canvas: Canvas, artist: Artist) -> None:
    if dice.chance(0.15):
        # An earlier game, wiped off or showing through from the back.
        ghost = Artist(dice, canvas.moved(dice.within(1.5), dice.within(1.5), dice.scale(0.7, 1.4)), printed=False)
        before = canvas.image.copy()
        ghost.pen = artist.pen
        ghost.mark_pens = dict.fromkeys("XO", artist.pen)
        draw_board(ghost)
        strength = dice.uniform(0.03, 0.16)
        cv2.addWeighted(canvas.image, strength, before, 1 - strength, 0, canvas.image)
    if dice.chance(0.3):
        surroundings.rule(dice, canvas, artist.pen.colour)


def _wear(dice: Dice, inked: np.ndarray, surface: np.ndarray) -> None:
    """Uneven pressure, and the grain of pencil or chalk."""
    cover = dice.uniform(0.5, 1) + dice.uniform(0, 0.2) * dice.clouds(SIDE, dice.randint(4, 30))
    cover = (cover + dice.scale(0.02, 0.35) * dice.noise(SIDE, SIDE)).clip(0.15, 1)
    inked[:] = cv2.blendLinear(inked, surface, cover, 1 - cover)
