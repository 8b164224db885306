"""Scenes in ink: on paper, on a whiteboard, or in a paint program."""

from collections.abc import Callable

import cv2
import numpy as np

from tictac.photo.geometry import MIDDLE_CELL
from tictac.photo.scenes import contents, surroundings
from tictac.photo.scenes.canvas import Canvas
from tictac.photo.scenes.contents import Subject
from tictac.photo.scenes.decoys import DECOYS
from tictac.photo.scenes.grids import Artist, TapeArtist, draw_board
from tictac.photo.scenes.randomness import SceneRandom

_BOARD_REACH = 1.75  # cells from the middle that are kept free of litter
_AROUND = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)]


def drawn_board(rng: SceneRandom, canvas: Canvas, on_screen: bool) -> Subject:
    if rng.chance(0.1):
        return _on_a_surface(rng, canvas, on_screen, _several_boards, clear=8)
    return _on_a_surface(rng, canvas, on_screen, _uneven_board if rng.chance(0.22) else _one_board, _BOARD_REACH)


def taped_board(rng: SceneRandom, canvas: Canvas) -> Subject:
    cells, crossings = draw_board(TapeArtist(rng, canvas))
    if rng.chance(0.6):
        surroundings.put_on_table(rng, canvas, _BOARD_REACH)
    return Subject(True, cells, crossings)


def drawn_lookalike(rng: SceneRandom, canvas: Canvas, on_screen: bool) -> Subject:
    if rng.chance(0.15):
        return _on_a_surface(rng, canvas, on_screen, _grid_of_other_things, _BOARD_REACH)
    return _on_a_surface(rng, canvas, on_screen, _decoy, clear=0)


def _one_board(artist: Artist) -> Subject:
    rng = artist.rng
    cells, crossings = draw_board(artist)
    if rng.chance(0.03) and cells.strip("."):
        cells = contents.numbered(rng, cells)
        artist.label([cell.strip("XO") for cell in cells], rng.uniform(0.15, 0.45))
    elif rng.chance(0.02):  # a printed sheet may number every cell in its corner
        artist.label(list("123456789"), rng.uniform(0.08, 0.15), offset=0.33)
    elif rng.chance(0.04) and 1 <= cells.count(".") <= 6:
        odd = rng.choice([index for index, cell in enumerate(cells) if cell == "."])
        labels = [rng.choice(contents.PLAINLY_NO_MARKS + contents.ICONS) * (index == odd) for index in range(9)]
        artist.label(labels, rng.uniform(0.3, 0.6))
        cells = cells[:odd] + contents.OTHER + cells[odd + 1 :]
    return Subject(True, cells, crossings)


def _uneven_board(artist: Artist) -> Subject:
    """Its middle column, its middle row or both are narrow, as in a # sign. The whole is of the usual size."""
    rng = artist.rng
    widest = rng.uniform(1.3, 2.4)
    outer = rng.choice([(widest, widest)] * 3 + [(widest, rng.uniform(1, widest)), (rng.uniform(1, widest), widest)])
    zoom = 3 / (1 + 2 * widest)
    artist.canvas = artist.canvas.moved(0, 0, zoom)
    cells, crossings = draw_board(artist, outer)
    return Subject(True, cells, zoom * crossings, outer=outer)


def _several_boards(artist: Artist) -> Subject:
    rng, neighbours = artist.rng, []
    pitch = rng.uniform(3.5, 4.2) if artist.printed else rng.uniform(4.1, 5.2)
    for way in rng.sample(_AROUND, rng.randint(1, 4)):
        place = pitch * np.array(way) + (0 if artist.printed else 0.2 * rng.noise(2).clip(-1.5, 1.5))
        other = Artist(rng, artist.canvas.moved(*place), artist.printed)
        other.pen, other.mark_pens = artist.pen, artist.mark_pens
        neighbours.append(place + draw_board(other)[1])
    return _one_board(artist)._replace(neighbours=tuple(neighbours))


def _grid_of_other_things(artist: Artist) -> Subject:
    edges, labels = [-1.5, -0.5, 0.5, 1.5], contents.foreign_labels(artist.rng)
    artist.pen = artist.pen._replace(width=min(artist.pen.width, 0.06))
    artist.printed = False  # so that it has lines, not tiles
    artist.grid(edges, edges, boxed=artist.rng.chance(0.75))
    artist.label(labels, artist.rng.uniform(0.25, 0.6))
    return Subject(False, contents.cells_of(labels), artist.bend(MIDDLE_CELL))


def _decoy(artist: Artist) -> Subject:
    if artist.rng.chance(0.15):
        surroundings.jumble(artist.rng, artist.canvas)
    elif artist.rng.chance(0.06):
        surroundings.page_of_text(artist.rng, artist.canvas, artist.pen.colour)
    else:
        artist.rng.choice(DECOYS)(artist)
    return Subject(False)


def _on_a_surface(
    rng: SceneRandom, canvas: Canvas, on_screen: bool, draw: Callable[[Artist], Subject], clear: float
) -> Subject:
    """`clear` is how many cells from the middle are kept free of litter, and of the sheet's edge."""
    artist = Artist(rng, canvas, printed=rng.chance(0.3 if on_screen else 0.17))
    if not on_screen:
        _prepare_surface(rng, canvas, artist)
    surface = canvas.image.copy()
    if rng.chance(0.45):
        surroundings.litter(rng, canvas, artist.pen, clear, rng.randint(1, 9))
    if rng.chance(0.25):
        surroundings.specks(rng, canvas, artist.pen)
    subject = draw(artist)
    if not on_screen and rng.chance(0.7):
        _wear(rng, canvas.image, surface)
    if rng.chance(0.35):
        surroundings.put_on_table(rng, canvas, clear - 0.15 if clear else rng.uniform(0.5, 5))
    return subject


def _prepare_surface(rng: SceneRandom, canvas: Canvas, artist: Artist) -> None:
    if rng.chance(0.15):
        # An earlier game, wiped off or showing through from the back.
        ghost = Artist(rng, canvas.moved(rng.within(1.5), rng.within(1.5), rng.scale(0.7, 1.4)), printed=False)
        before = canvas.image.copy()
        ghost.pen = artist.pen
        ghost.mark_pens = dict.fromkeys("XO", artist.pen)
        draw_board(ghost)
        strength = rng.uniform(0.03, 0.16)
        cv2.addWeighted(canvas.image, strength, before, 1 - strength, 0, canvas.image)
    if rng.chance(0.3):
        surroundings.rule(rng, canvas, artist.pen.colour)


def _wear(rng: SceneRandom, inked: np.ndarray, surface: np.ndarray) -> None:
    """Uneven pressure, and the grain of pencil or chalk."""
    side = len(inked)
    cover = rng.uniform(0.5, 1) + rng.uniform(0, 0.2) * rng.clouds(side, rng.randint(4, 30))
    cover = (cover + rng.scale(0.02, 0.35) * rng.noise(side, side)).clip(0.15, 1)
    inked[:] = cv2.blendLinear(inked, surface, cover, 1 - cover)
