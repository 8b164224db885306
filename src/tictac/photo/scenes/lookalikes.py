"""Everyday things in three rows of three, or with a # in them, that are no board."""

from itertools import product

import cv2
import numpy as np

from tictac.photo.geometry import MIDDLE_CELL
from tictac.photo.scenes import contents, lettering, strokes, surroundings
from tictac.photo.scenes.canvas import Canvas, Pen, any_colour, ink_for
from tictac.photo.scenes.contents import Subject
from tictac.photo.scenes.dice import Dice
from tictac.photo.scenes.relief import FULL, Relief

_CENTRES = np.array([(col, row) for row, col in product((-1.0, 0, 1), repeat=2)])
_STICKERS = np.array([(240, 240, 240), (240, 220, 30), (210, 25, 35), (250, 120, 20), (20, 80, 200), (30, 170, 70)])


def cube_face(dice: Dice, canvas: Canvas) -> Subject:
    """Of a Rubik's cube: with stickers on black, or coloured throughout."""
    if dice.chance(0.5):
        surroundings.jumble(dice, canvas)
    gap = dice.scale(0.012, 0.11)
    body = np.full(3, dice.uniform(5, 50) if dice.chance(0.85) else 235)
    outline = strokes.rounded_box(np.full(2, -1.5 - gap / 2), np.full(2, 1.5 + gap / 2), 0.1)
    Relief(dice, canvas).add(lambda shape: shape.fill(outline, FULL), body, dice.uniform(0.01, 0.6))
    palette = (_STICKERS + dice.uniform(0, 0.4) * (170 - _STICKERS) + 14 * dice.noise(6, 3)).clip(0, 255)
    colours = dice.sample(range(6), 3)  # of one or two colours, it might be an empty board
    colours += dice.choices(colours if dice.chance(0.3) else range(6), k=6)
    rounding, round_middle = dice.uniform(0, 0.22), dice.chance(0.3)
    for centre, colour in zip(_CENTRES, dice.sample(colours, 9), strict=True):
        corner = 0.36 if round_middle and not centre.any() else rounding
        canvas.fill(strokes.rounded_box(centre - 0.5 + gap, centre + 0.5 - gap, corner), palette[colour])
    if dice.chance(0.25):  # the next face, seen aslant or unfolded
        depth, way = dice.choice([1, dice.uniform(0.2, 0.7)]), strokes.turning(dice.randrange(4) * np.pi / 2)

        def beside(points: np.ndarray) -> np.ndarray:
            return ((points + [1.5 + gap, 0]) * [depth, 1] + [1.5, 0]) @ way

        canvas.fill(beside(outline), body)
        for centre in _CENTRES:
            sticker = strokes.rounded_box(centre - 0.5 + gap, centre + 0.5 - gap, rounding)
            canvas.fill(beside(sticker), palette[dice.randrange(6)] * 0.85)
    if dice.chance(0.2):  # as a program that reads cubes marks them
        reach = dice.uniform(0.1, 0.4)
        canvas.draw(strokes.box(-reach, -reach, reach, reach) + _CENTRES[:, None], Pen(any_colour(dice), 0.025))
    return Subject(False)


def picture_puzzle(dice: Dice, canvas: Canvas) -> Subject:
    """Nine pictures, or one that is cut in nine."""
    picture, tiles = canvas.copy(), canvas.copy()
    for _ in range(2):
        surroundings.jumble(dice, picture)
    tiles.image[:], half = 0, 0.5 - dice.scale(0.015, 0.08)
    tiles.fill_all(
        strokes.box(-half, -half, half, half) + _CENTRES[dice.sample(range(9), dice.randint(8, 9)), None], FULL
    )
    cv2.copyTo(picture.image, (tiles.image[..., 0] > 127).view(np.uint8), canvas.image)
    return Subject(False)


def pattern_lock(dice: Dice, canvas: Canvas) -> Subject:
    ink, circle = ink_for(dice, canvas.ground), strokes.ring(dice, 0)[0]
    if dice.chance(0.25):
        surroundings.wallpaper(dice, canvas)
    dots, rings = dice.choice([(True, False), (True, False), (True, True), (True, True), (False, True)])
    dot, ring = dice.scale(0.035, 0.16), dice.uniform(0.17, 0.38)
    path = _CENTRES[dice.sample(range(9), dice.choice([0, 3, 4, 5, 7]))]
    pen = Pen(ink if dice.chance(0.5) else ink_for(dice, canvas.ground), dice.scale(0.015, 0.14))
    if len(path):
        canvas.draw([path], pen)
        if dice.chance(0.5):
            canvas.draw(ring * circle + path[:, None], pen._replace(width=dice.scale(0.015, 0.05)))
    if rings:
        canvas.draw(ring * circle + _CENTRES[:, None], Pen(ink, dice.scale(0.012, 0.06)))
    if dots:
        canvas.fill_all(dot * circle + _CENTRES[:, None], ink)
    return Subject(False)


def hash_sign(dice: Dice, canvas: Canvas) -> Subject:
    """In a line of text, or alone. It is stouter than a board, and its arms are shorter than a cell."""
    ink, half, slant = (
        ink_for(dice, canvas.ground),
        dice.uniform(0.09, 0.27),
        dice.choice([0, *[dice.uniform(0.1, 0.28)] * 4]),
    )
    wide, tall = dice.uniform(0.95, 1.4), dice.uniform(1.15, 1.7)
    lean = np.array([[1, 0], [-slant, 1]])
    uprights = [strokes.box(place - half, -tall, place + half, tall) @ lean for place in (-0.5, 0.5)]
    bars = [strokes.box(-wide, place - half, wide, place + half) - [slant * place, 0] for place in (-0.5, 0.5)]
    face, pitch = lettering.any_typeface(dice), 2 * wide + dice.uniform(0.2, 0.8)
    for right, down in product((-1, 0, 1), repeat=2):
        place = np.array([right * pitch, down * 3.2 * tall])
        if not place.any() or dice.chance(0.12):
            canvas.fill_all(place + np.array(uprights + bars), ink)
        elif dice.chance(0.6 if (right, down) == (1, 0) else 0.2):
            face.print(canvas, dice.choice(contents.LETTERS), tuple(place), 2 * tall, ink)
    return Subject(False, None, MIDDLE_CELL @ lean)
