"""Games that can be picked up: pieces on a plate, in a frame, or on shelves."""

import math
from functools import partial
from itertools import product

import numpy as np

from tictac.photo.scenes import contents, strokes
from tictac.photo.scenes.canvas import Canvas, Pen, ink_for
from tictac.photo.scenes.contents import Subject
from tictac.photo.scenes.dice import Dice
from tictac.photo.scenes.relief import FULL, Relief, stuff_colour

Piece = tuple[str, np.ndarray, float]  # X or O, its centre, and how far it is turned


def board_with_pieces(dice: Dice, canvas: Canvas) -> Subject:
    relief = _on_a_table(dice, canvas)
    floor, room = _holder(dice, relief, count=3)
    cells = contents.with_a_mark(dice, contents.random_marks(dice))
    slack, askew = dice.choice([0.01, 0.03, 0.06]), dice.choice([0.02, 0.02, 0.1, 0.2, 0.45])
    pieces = [
        (cell, np.array([col, row]) + slack * dice.noise(2).clip(-2, 2), dice.gauss(0, askew))
        for cell, (row, col) in zip(cells, product((-1, 0, 1), repeat=2), strict=True)
        if cell != "."
    ]
    spare = [piece for piece in _strewn(dice, dice.choice([0, 0, 6, 14]), 3.5) if np.abs(piece[1]).max() > 2.15]
    _lay(dice, relief, pieces + spare, floor, room)
    return Subject(True, cells)


def pieces_without_a_board(dice: Dice, canvas: Canvas) -> Subject:
    """Strewn about, or in a frame of sixteen."""
    relief = _on_a_table(dice, canvas)
    if dice.chance(0.7):
        _lay(dice, relief, _strewn(dice, dice.randint(2, 14), 2.2), canvas.ground, 0.5)
    else:
        floor, room = _holder(dice, relief, count=4)
        places = zip(contents.random_marks(dice, 16), product(range(-1, 3), repeat=2), strict=True)
        _lay(dice, relief, [(cell, np.array(place), 0) for cell, place in places if cell != "."], floor, room)
    return Subject(False)


def _on_a_table(dice: Dice, canvas: Canvas) -> Relief:
    relief = Relief(dice, canvas)
    canvas.image[:] = relief.surface(canvas.ground)
    return relief


def _strewn(dice: Dice, tries: int, reach: float) -> list[Piece]:
    pieces: list[Piece] = []
    for _ in range(tries):
        place = np.array([dice.within(reach), dice.within(reach)])
        if all(math.dist(place, other) > 0.85 for _, other, _ in pieces):
            pieces.append((dice.choice("XO"), place, dice.within(math.pi)))
    return pieces


def _holder(dice: Dice, relief: Relief, count: int) -> tuple[np.ndarray, float]:
    """Returns the colour that the pieces lie on, and the radius that a cell has room for."""
    canvas, colour = relief.canvas, stuff_colour(dice)
    kind = dice.choice(["frame", "frame", "frame", "bars", "bars", "lines", "lines", "tiles"])
    low, high = np.full(2, -1.5), np.full(2, count - 1.5)
    half, floor = dice.uniform(0.025, 0.12), canvas.ground
    if kind == "tiles" or dice.chance(0.75):
        floor = colour * dice.uniform(0.5, 1) if dice.chance(0.55) else stuff_colour(dice)
        rim = half if kind == "frame" and dice.chance(0.6) else dice.uniform(half, 0.45)
        plate = strokes.rounded_box(low - rim, high + rim, dice.choice([0, 0.05, 0.25]))
        relief.add(lambda shape: shape.fill(plate, FULL), floor, dice.uniform(0.03, 0.25))
    if kind == "tiles":
        tile = strokes.rounded_box(np.full(2, half - 0.5), np.full(2, 0.5 - half), dice.uniform(0, 0.12))
        tiles = [tile + place for place in product(range(-1, count - 1), repeat=2)]
        relief.add(lambda shape: shape.fill_all(tiles, FULL), colour, dice.uniform(0.04, 0.15))
        return colour, 0.48 - half
    boxed = kind == "frame" or (kind == "lines" and dice.chance(0.4))
    beyond = dice.choice([half] * 4 + [0.35]) if boxed else dice.within(0.12)
    places = np.arange(count + 1) - 1.5
    if kind == "lines":  # painted on, or cut in
        half, colour = half / 2, dice.choice([ink_for(dice, floor), floor * dice.uniform(0.3, 0.7)])
    bars = [
        strokes.box(place - half, low[0] - beyond, place + half, high[0] + beyond)
        for place in (places if boxed else places[1:-1])
    ]
    bars += [bar[:, ::-1] for bar in bars]
    if kind == "lines":
        canvas.fill_all(bars, colour)
    else:
        relief.add(lambda shape: shape.fill_all(bars, FULL), colour, dice.uniform(0.06, 0.4 if boxed else 0.2))
    return floor, 0.5 - half


def _lay(dice: Dice, relief: Relief, pieces: list[Piece], floor: np.ndarray, room: float) -> None:
    radius, height = room * dice.uniform(0.68, 0.98), dice.uniform(0.05, 0.2)
    if dice.chance(0.3):  # the marks are on blocks or counters
        floor, rounding = stuff_colour(dice), dice.choice([0.03, 0.08, 0.5])
        block = strokes.rounded_box(np.full(2, -radius), np.full(2, radius), rounding)
        blocks = [centre + block @ strokes.turning(turn) for _, centre, turn in pieces]
        relief.add(lambda shape: shape.fill_all(blocks, FULL), floor, height)
        radius, height = radius * dice.uniform(0.5, 0.8), dice.uniform(0, 0.03)
    # Only a piece that stands out can be of the colour that it lies on: its shadow and its edges show it.
    colours = [dice.choice([stuff_colour(dice), floor * dice.uniform(0.85, 1.3)]) for _ in "XO"]
    if height < 0.05 or dice.chance(0.4):
        colours = [floor + dice.uniform(0.5, 1) * (ink_for(dice, floor) - floor) for _ in "XO"]
    if dice.chance(0.5):
        colours[1] = colours[0]
    stoutness = dice.uniform(0.22, 0.6)
    for symbol, draw, colour in zip("XO", (_crosses, _rings), colours, strict=True):
        if own := [piece for piece in pieces if piece[0] == symbol]:
            relief.add(partial(draw, dice, own, radius, stoutness), colour.clip(0, 255), height)


def _crosses(dice: Dice, pieces: list[Piece], radius: float, stoutness: float, shape: Canvas) -> None:
    half = stoutness * radius / 2
    if dice.chance(0.35):  # a capital letter, whose arms end level
        wide = radius * dice.uniform(0.7, 0.95)
        arm = np.array([[-wide, -radius], [2.4 * half - wide, -radius], [wide, radius], [wide - 2.4 * half, radius]])
        arms = [arm, arm * [-1, 1]]
    else:
        reach = np.array([radius * dice.uniform(0.95, 1.2), half])
        bar = strokes.rounded_box(-reach, reach, dice.choice([0, 0, half]))
        arms = [bar @ strokes.turning(way * math.pi / 4) for way in (-1, 1)]
    shape.fill_all([centre + arm @ strokes.turning(turn) for _, centre, turn in pieces for arm in arms], FULL)


def _rings(dice: Dice, pieces: list[Piece], radius: float, stoutness: float, shape: Canvas) -> None:
    width = radius * min(stoutness * dice.uniform(0.8, 1.4), 0.72)
    outline = strokes.ring(dice, 0)[0] * [dice.choice([1, 1, 0.85]), 1]
    if dice.chance(0.5):
        shape.draw([centre + (radius - width / 2) * outline for _, centre, _ in pieces], Pen(FULL, width))
    else:
        shape.fill_all([centre + radius * outline for _, centre, _ in pieces], FULL)
        shape.fill_all([centre + (radius - width) * outline for _, centre, _ in pieces], 0 * FULL)
