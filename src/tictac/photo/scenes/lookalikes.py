"""Everyday things in three rows of three, or with a # in them, that are no board."""

from itertools import product

import cv2
import numpy as np

from tictac.photo.geometry import MIDDLE_CELL
from tictac.photo.scenes import contents, lettering, strokes, surroundings
from tictac.photo.scenes.canvas import Canvas, Pen, any_colour, ink_for
from tictac.photo.scenes.contents import Subject
from tictac.photo.scenes.randomness import SceneRandom
from tictac.photo.scenes.relief import FULL, Relief

_CENTRES = np.array([(col, row) for row, col in product((-1.0, 0, 1), repeat=2)])
_STICKERS = np.array([(240, 240, 240), (240, 220, 30), (210, 25, 35), (250, 120, 20), (20, 80, 200), (30, 170, 70)])


def cube_face(rng: SceneRandom, canvas: Canvas) -> Subject:
    """Of a Rubik's cube: with stickers on black, or coloured throughout."""
    if rng.chance(0.5):
        surroundings.jumble(rng, canvas)
    gap = rng.scale(0.012, 0.11)
    body = np.full(3, rng.uniform(5, 50) if rng.chance(0.85) else 235)
    outline = strokes.rounded_box(np.full(2, -1.5 - gap / 2), np.full(2, 1.5 + gap / 2), 0.1)
    Relief(rng, canvas).add(lambda shape: shape.fill(outline, FULL), body, rng.uniform(0.01, 0.6))
    palette = (_STICKERS + rng.uniform(0, 0.4) * (170 - _STICKERS) + 14 * rng.noise(6, 3)).clip(0, 255)
    colours = rng.sample(range(6), 3)  # of one or two colours, it might be an empty board
    colours += rng.choices(colours if rng.chance(0.3) else range(6), k=6)
    rounding, round_middle = rng.uniform(0, 0.22), rng.chance(0.3)
    for centre, colour in zip(_CENTRES, rng.sample(colours, 9), strict=True):
        corner = 0.36 if round_middle and not centre.any() else rounding
        canvas.fill(strokes.rounded_box(centre - 0.5 + gap, centre + 0.5 - gap, corner), palette[colour])
    if rng.chance(0.25):  # the next face, seen aslant or unfolded
        depth, way = rng.choice([1, rng.uniform(0.2, 0.7)]), strokes.turning(rng.randrange(4) * np.pi / 2)

        def beside(points: np.ndarray) -> np.ndarray:
            return ((points + [1.5 + gap, 0]) * [depth, 1] + [1.5, 0]) @ way

        canvas.fill(beside(outline), body)
        for centre in _CENTRES:
            sticker = strokes.rounded_box(centre - 0.5 + gap, centre + 0.5 - gap, rounding)
            canvas.fill(beside(sticker), palette[rng.randrange(6)] * 0.85)
    if rng.chance(0.2):  # as a program that reads cubes marks them
        reach = rng.uniform(0.1, 0.4)
        canvas.draw(strokes.box(-reach, -reach, reach, reach) + _CENTRES[:, None], Pen(any_colour(rng), 0.025))
    return Subject(False)


def picture_puzzle(rng: SceneRandom, canvas: Canvas) -> Subject:
    """Nine pictures, or one that is cut in nine."""
    picture, tiles = canvas.copy(), canvas.copy()
    for _ in range(2):
        surroundings.jumble(rng, picture)
    tiles.image[:], half = 0, 0.5 - rng.scale(0.015, 0.08)
    tiles.fill_all(
        strokes.box(-half, -half, half, half) + _CENTRES[rng.sample(range(9), rng.randint(8, 9)), None], FULL
    )
    cv2.copyTo(picture.image, (tiles.image[..., 0] > 127).view(np.uint8), canvas.image)
    return Subject(False)


def pattern_lock(rng: SceneRandom, canvas: Canvas) -> Subject:
    ink, circle = ink_for(rng, canvas.ground), strokes.ring(rng, 0)[0]
    if rng.chance(0.25):
        surroundings.wallpaper(rng, canvas)
    dots, rings = rng.choice([(True, False), (True, False), (True, True), (True, True), (False, True)])
    dot, ring = rng.scale(0.035, 0.16), rng.uniform(0.17, 0.38)
    path = _CENTRES[rng.sample(range(9), rng.choice([0, 3, 4, 5, 7]))]
    pen = Pen(ink if rng.chance(0.5) else ink_for(rng, canvas.ground), rng.scale(0.015, 0.14))
    if len(path):
        canvas.draw([path], pen)
        if rng.chance(0.5):
            canvas.draw(ring * circle + path[:, None], pen._replace(width=rng.scale(0.015, 0.05)))
    if rings:
        canvas.draw(ring * circle + _CENTRES[:, None], Pen(ink, rng.scale(0.012, 0.06)))
    if dots:
        canvas.fill_all(dot * circle + _CENTRES[:, None], ink)
    return Subject(False)


def hash_sign(rng: SceneRandom, canvas: Canvas) -> Subject:
    """In a line of text, or alone. It is stouter than a board, and its arms are shorter than a cell."""
    ink, half, slant = (
        ink_for(rng, canvas.ground),
        rng.uniform(0.09, 0.27),
        rng.choice([0, *[rng.uniform(0.1, 0.28)] * 4]),
    )
    wide, tall = rng.uniform(0.95, 1.4), rng.uniform(1.15, 1.7)
    lean = np.array([[1, 0], [-slant, 1]])
    uprights = [strokes.box(place - half, -tall, place + half, tall) @ lean for place in (-0.5, 0.5)]
    bars = [strokes.box(-wide, place - half, wide, place + half) - [slant * place, 0] for place in (-0.5, 0.5)]
    face, pitch = lettering.any_typeface(rng), 2 * wide + rng.uniform(0.2, 0.8)
    for right, down in product((-1, 0, 1), repeat=2):
        place = np.array([right * pitch, down * 3.2 * tall])
        if not place.any() or rng.chance(0.12):
            canvas.fill_all(place + np.array(uprights + bars), ink)
        elif rng.chance(0.6 if (right, down) == (1, 0) else 0.2):
            face.print(canvas, rng.choice(contents.LETTERS), tuple(place), 2 * tall, ink)
    return Subject(False, None, MIDDLE_CELL @ lean)
