"""What a board is drawn on, and what lies around it."""

import math
import string

import cv2
import numpy as np

from tictac.photo.scenes import strokes
from tictac.photo.scenes.canvas import Canvas, Pen, any_colour, ink_for
from tictac.photo.scenes.randomness import SceneRandom

_LETTERS = string.ascii_letters + string.digits + "XXOO" + " " * 10


def surface_colour(rng: SceneRandom) -> np.ndarray:
    """Paper or a whiteboard, a blackboard, or anything."""
    if rng.chance(0.18):
        return any_colour(rng)
    level = rng.uniform(15, 80) if rng.chance(0.16) else rng.uniform(170, 255)
    return (level + rng.scale(1, 14) * rng.noise(3)).clip(0, 255)


def rule(rng: SceneRandom, canvas: Canvas, strongest: np.ndarray) -> None:
    """Ruled or squared paper, paler than the ink `strongest`."""
    pitch = rng.choice([1 / 2, 1 / 3, 1 / 4, rng.scale(0.15, 0.9), rng.scale(0.15, 0.9)])
    places = np.arange(-9, 9, pitch) + (0.5 + 9 % pitch if rng.chance(0.4) else rng.random())
    paths = np.stack(np.broadcast_arrays([-9.0, 0, 9], places[:, None]), 2)
    if rng.chance(0.65):
        paths = np.concatenate([paths, paths[..., ::-1]])
    paths = paths @ strokes.turning(rng.choice([0, 0, rng.within(0.15), rng.within(0.7)]))
    colour = ink_for(rng, canvas.ground)
    strength = np.abs(strongest - canvas.ground).sum() / np.abs(colour - canvas.ground).sum()
    canvas.draw(paths, Pen(canvas.faded(colour, min(1, strength * rng.uniform(0.08, 0.5))), rng.scale(0.008, 0.03)))


def litter(rng: SceneRandom, canvas: Canvas, pen: Pen, clear: float, count: int) -> None:
    """Writing, codes, doodles and objects, all further than `clear` cells from the middle."""
    for _ in range(count):
        size = rng.scale(0.25, 1.5)
        away, along = clear + size * 0.6 + rng.scale(0.05, 5), rng.within(4)
        away *= rng.choice([-1, 1])
        beside = rng.chance(0.5)
        spot = canvas.moved(*((away, along) if beside else (along, away)), size)
        own = pen if rng.chance(0.5) else Pen(any_colour(rng), rng.scale(0.02, 0.1))
        _thing(rng, spot, own._replace(width=min(own.width / size, 0.15)), runs_left=beside and away < 0)


def _thing(rng: SceneRandom, spot: Canvas, pen: Pen, runs_left: bool) -> None:
    kind = rng.choice(["text", "text", "word", "mark", "code", "bars", "disc", "slab", "box"])
    if kind == "text":
        text = "".join(rng.choices(_LETTERS, k=rng.randint(3, 24)))
        height = rng.uniform(0.15, 0.5)
        for baseline in np.arange(-0.5 + height, 0.5, 1.5 * height):
            spot.write(rng, text, (-len(text) * height if runs_left else -0.5, baseline), height, pen.colour)
            text = "".join(rng.sample(text, len(text)))
    elif kind == "word":
        spot.draw([strokes.scribble(rng, (0, 0), 0.5) * [-1 if runs_left else 1, 1]], pen)
    elif kind == "mark":
        spot.draw(strokes.mark(rng, rng.choice("XO"), (0, 0), 0.35, 1), pen)
    elif kind == "code":
        dots = np.argwhere(rng.noise(9, 9) > 0) / 8 - 0.5
        spot.draw(np.stack([dots, dots + 0.01], 1), pen._replace(width=0.1))
    elif kind == "bars":
        spot.draw([np.array([[x, -0.5], [x, 0.5]]) for x in 0.3 * rng.noise(16).clip(-2, 2)], pen)
    elif kind == "disc":
        spot.fill(0.5 * strokes.ring(rng, rng.random())[0], pen.colour)
    elif kind == "slab":
        spot.fill(strokes.box(-0.5, -rng.random() / 2, 0.5, 0.3) @ strokes.turning(rng.within(2)), pen.colour)
    else:
        spot.draw([strokes.box(-0.5, -0.5, 0.5, 0.5)], pen)


def jumble(rng: SceneRandom, canvas: Canvas) -> None:
    """Overlapping shapes of every size, which have the edges and junctions of an ordinary photograph."""
    side, palette = len(canvas.image), [any_colour(rng) for _ in range(rng.randint(1, 6))]
    angle, disorder, round_share = rng.within(45), rng.choice([0, 5, 90]), rng.random()
    for size in sorted((rng.scale(4, side) for _ in range(rng.randint(10, 70))), reverse=True):
        outline = (rng.uniform(0, side), rng.uniform(0, side)), (size, size * rng.scale(0.05, 1))
        shape = *outline, angle + rng.choice([0, 90]) + rng.within(disorder)
        colour = (rng.choice(palette) * rng.uniform(0.4, 1.2)).tolist()
        if rng.chance(round_share):
            cv2.ellipse(canvas.image, shape, colour, -1)
        else:
            cv2.fillConvexPoly(canvas.image, cv2.boxPoints(shape).astype(np.int32), colour)


def wallpaper(rng: SceneRandom, canvas: Canvas) -> None:
    """A picture behind a program's controls, more or less out of focus."""
    jumble(rng, canvas)
    cv2.blur(canvas.image, (rng.choice([1, 5, 15, 41]),) * 2, canvas.image)


def page_of_text(rng: SceneRandom, canvas: Canvas, colour: np.ndarray) -> None:
    height = rng.scale(0.12, 0.8)
    for baseline in np.arange(-3, 3, height * rng.uniform(1.3, 2.5)):
        canvas.write(rng, "".join(rng.choices(_LETTERS, k=round(7 / height))), (-3, baseline), height, colour)


def specks(rng: SceneRandom, canvas: Canvas, pen: Pen) -> None:
    """Dots and slips of the pen, which are no marks."""
    for _ in range(rng.randint(1, 5)):
        start = np.array([rng.within(2), rng.within(2)])
        path = np.array([start, start + rng.scale(0.005, 0.06) * rng.noise(2)])
        canvas.draw([path], Pen(canvas.faded(pen.colour, rng.uniform(0.3, 1)), min(pen.width, 0.035)))


def put_on_table(rng: SceneRandom, canvas: Canvas, clear: float) -> None:
    """Cut the surface down to a sheet, and show a cluttered table around it."""
    side = len(canvas.image)
    grain = cv2.resize(rng.noise(rng.randint(2, 60), rng.randint(2, 60)), (side, side))
    table = canvas.copy()
    colour = any_colour(rng) * rng.uniform(0.2, 1)
    cv2.transform(cv2.convertScaleAbs(grain, None, rng.scale(2, 30), 128), colour[:, None] / 128, table.image)
    if rng.chance(0.3):
        jumble(rng, table)
    litter(rng, table, Pen(any_colour(rng), 0.1), clear, rng.randint(0, 8))
    left, top, right, bottom = (clear + rng.scale(0.05, 5) for _ in range(4))
    sheet = strokes.box(-left, -top, right, bottom) @ strokes.turning(rng.within(math.pi / 20))
    mask = Canvas(np.zeros((side, side), np.uint8), canvas.ground, canvas.view, canvas.cell_pixels)
    mask.fill(sheet, np.array([255]))
    cv2.copyTo(table.image, (mask.image < 128).view(np.uint8), canvas.image)
