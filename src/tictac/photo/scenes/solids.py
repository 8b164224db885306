"""Games that can be picked up: pieces on a plate, in a frame, or on shelves."""

import math
from functools import partial
from itertools import product

import numpy as np

from tictac.photo.scenes import contents, strokes
from tictac.photo.scenes.canvas import Canvas, Pen, ink_for
from tictac.photo.scenes.contents import Subject
from tictac.photo.scenes.randomness import SceneRandom
from tictac.photo.scenes.relief import FULL, Relief, stuff_colour

Piece = tuple[str, np.ndarray, float]  # X or O, its centre, and how far it is turned


def board_with_pieces(rng: SceneRandom, canvas: Canvas) -> Subject:
    relief = _on_a_table(rng, canvas)
    floor, room = _holder(rng, relief, count=3)
    cells = contents.with_a_mark(rng, contents.random_marks(rng))
    slack, askew = rng.choice([0.01, 0.03, 0.06]), rng.choice([0.02, 0.02, 0.1, 0.2, 0.45])
    pieces = [
        (cell, np.array([col, row]) + slack * rng.noise(2).clip(-2, 2), rng.gauss(0, askew))
        for cell, (row, col) in zip(cells, product((-1, 0, 1), repeat=2), strict=True)
        if cell != "."
    ]
    spare = [piece for piece in _strewn(rng, rng.choice([0, 0, 6, 14]), 3.5) if np.abs(piece[1]).max() > 2.15]
    _lay(rng, relief, pieces + spare, floor, room)
    return Subject(True, cells)


def pieces_without_a_board(rng: SceneRandom, canvas: Canvas) -> Subject:
    """Strewn about, or in a frame of sixteen."""
    relief = _on_a_table(rng, canvas)
    if rng.chance(0.7):
        _lay(rng, relief, _strewn(rng, rng.randint(2, 14), 2.2), canvas.ground, 0.5)
    else:
        floor, room = _holder(rng, relief, count=4)
        places = zip(contents.random_marks(rng, 16), product(range(-1, 3), repeat=2), strict=True)
        _lay(rng, relief, [(cell, np.array(place), 0) for cell, place in places if cell != "."], floor, room)
    return Subject(False)


def _on_a_table(rng: SceneRandom, canvas: Canvas) -> Relief:
    relief = Relief(rng, canvas)
    canvas.image[:] = relief.surface(canvas.ground)
    return relief


def _strewn(rng: SceneRandom, tries: int, reach: float) -> list[Piece]:
    pieces: list[Piece] = []
    for _ in range(tries):
        place = np.array([rng.within(reach), rng.within(reach)])
        if all(math.dist(place, other) > 0.85 for _, other, _ in pieces):
            pieces.append((rng.choice("XO"), place, rng.within(math.pi)))
    return pieces


def _holder(rng: SceneRandom, relief: Relief, count: int) -> tuple[np.ndarray, float]:
    """Returns the colour that the pieces lie on, and the radius that a cell has room for."""
    canvas, colour = relief.canvas, stuff_colour(rng)
    kind = rng.choice(["frame", "frame", "frame", "bars", "bars", "lines", "lines", "tiles"])
    low, high = np.full(2, -1.5), np.full(2, count - 1.5)
    half, floor = rng.uniform(0.025, 0.12), canvas.ground
    if kind == "tiles" or rng.chance(0.75):
        floor = colour * rng.uniform(0.5, 1) if rng.chance(0.55) else stuff_colour(rng)
        rim = half if kind == "frame" and rng.chance(0.6) else rng.uniform(half, 0.45)
        plate = strokes.rounded_box(low - rim, high + rim, rng.choice([0, 0.05, 0.25]))
        relief.add(lambda shape: shape.fill(plate, FULL), floor, rng.uniform(0.03, 0.25))
    if kind == "tiles":
        tile = strokes.rounded_box(np.full(2, half - 0.5), np.full(2, 0.5 - half), rng.uniform(0, 0.12))
        tiles = [tile + place for place in product(range(-1, count - 1), repeat=2)]
        relief.add(lambda shape: shape.fill_all(tiles, FULL), colour, rng.uniform(0.04, 0.15))
        return colour, 0.48 - half
    boxed = kind == "frame" or (kind == "lines" and rng.chance(0.4))
    beyond = rng.choice([half] * 4 + [0.35]) if boxed else rng.within(0.12)
    places = np.arange(count + 1) - 1.5
    if kind == "lines":  # painted on, or cut in
        half, colour = half / 2, rng.choice([ink_for(rng, floor), floor * rng.uniform(0.3, 0.7)])
    bars = [
        strokes.box(place - half, low[0] - beyond, place + half, high[0] + beyond)
        for place in (places if boxed else places[1:-1])
    ]
    bars += [bar[:, ::-1] for bar in bars]
    if kind == "lines":
        canvas.fill_all(bars, colour)
    else:
        relief.add(lambda shape: shape.fill_all(bars, FULL), colour, rng.uniform(0.06, 0.4 if boxed else 0.2))
    return floor, 0.5 - half


def _lay(rng: SceneRandom, relief: Relief, pieces: list[Piece], floor: np.ndarray, room: float) -> None:
    radius, height = room * rng.uniform(0.6, 0.98), rng.uniform(0.05, 0.2)
    on_blocks = rng.chance(0.28)
    if on_blocks:  # or on counters
        floor, rounding = stuff_colour(rng), rng.choice([0.03, 0.08, 0.5])
        block = strokes.rounded_box(np.full(2, -radius), np.full(2, radius), rounding)
        blocks = [centre + block @ strokes.turning(turn) for _, centre, turn in pieces]
        relief.add(lambda shape: shape.fill_all(blocks, FULL), floor, height)
        radius, height = radius * rng.uniform(0.5, 0.8), rng.uniform(0, 0.03)
    # Only a piece that stands out can be of the colour that it lies on: its shadow and its edges show it.
    colours = [rng.choice([stuff_colour(rng), floor * rng.uniform(0.85, 1.3)]) for _ in "XO"]
    if height < 0.05 or rng.chance(0.4):
        colours = [floor + rng.uniform(0.5, 1) * (ink_for(rng, floor) - floor) for _ in "XO"]
    elif rng.chance(0.3):  # the crosses are only a little darker than what they lie on
        colours[0] = floor * rng.uniform(0.6, 0.85)
    if rng.chance(0.45):
        colours[1] = colours[0]
    stoutness, noughts = rng.uniform(0.22, 0.6), _discs if not on_blocks and rng.chance(0.3) else _rings
    for symbol, draw, colour in zip("XO", (_crosses, noughts), colours, strict=True):
        own = [piece for piece in pieces if piece[0] == symbol]
        if own:
            relief.add(partial(draw, rng, own, radius, stoutness), colour.clip(0, 255), height)


def _crosses(rng: SceneRandom, pieces: list[Piece], radius: float, stoutness: float, shape: Canvas) -> None:
    half = stoutness * radius / 2
    if rng.chance(0.35):  # a capital letter, whose arms end level
        wide = radius * rng.uniform(0.7, 0.95)
        arm = np.array([[-wide, -radius], [2.4 * half - wide, -radius], [wide, radius], [wide - 2.4 * half, radius]])
        arms = [arm, arm * [-1, 1]]
    else:
        reach = np.array([radius * rng.uniform(0.95, 1.2), half])
        bar = strokes.rounded_box(-reach, reach, rng.choice([0, 0, half]))
        arms = [bar @ strokes.turning(way * math.pi / 4) for way in (-1, 1)]
    shape.fill_all([centre + arm @ strokes.turning(turn) for _, centre, turn in pieces for arm in arms], FULL)


def _discs(rng: SceneRandom, pieces: list[Piece], radius: float, stoutness: float, shape: Canvas) -> None:
    outline = radius * rng.uniform(0.8, 1) * strokes.ring(rng, 0)[0]
    shape.fill_all([centre + outline for _, centre, _ in pieces], FULL)


def _rings(rng: SceneRandom, pieces: list[Piece], radius: float, stoutness: float, shape: Canvas) -> None:
    width = radius * min(stoutness * rng.uniform(0.8, 1.4), 0.72)
    outline = strokes.ring(rng, 0)[0] * [rng.choice([1, 1, 0.85]), 1]
    if rng.chance(0.5):
        shape.draw([centre + (radius - width / 2) * outline for _, centre, _ in pieces], Pen(FULL, width))
    else:
        shape.fill_all([centre + radius * outline for _, centre, _ in pieces], FULL)
        shape.fill_all([centre + (radius - width) * outline for _, centre, _ in pieces], 0 * FULL)
