"""What a board is drawn on, and what lies around it."""

import math
import string

import cv2
import numpy as np

from tictac.photo.scenes import strokes
from tictac.photo.scenes.canvas import Canvas, Pen, any_colour, ink_for
from tictac.photo.scenes.dice import Dice

_LETTERS = string.ascii_letters + string.digits + "XXOO" + " " * 10


def surface_colour(dice: Dice) -> np.ndarray:
    """Paper or a whiteboard, a blackboard, or anything."""
    if dice.chance(0.18):
        return any_colour(dice)
    level = dice.uniform(15, 80) if dice.chance(0.16) else dice.uniform(170, 255)
    return (level + dice.scale(1, 14) * dice.noise(3)).clip(0, 255)


def rule(dice: Dice, canvas: Canvas, strongest: np.ndarray) -> None:
    """Ruled or squared paper, paler than the ink `strongest`."""
    pitch = dice.choice([1 / 2, 1 / 3, 1 / 4, dice.scale(0.15, 0.9), dice.scale(0.15, 0.9)])
    places = np.arange(-9, 9, pitch) + (0.5 + 9 % pitch if dice.chance(0.4) else dice.random())
    paths = np.stack(np.broadcast_arrays([-9.0, 0, 9], places[:, None]), 2)
    if dice.chance(0.65):
        paths = np.concatenate([paths, paths[..., ::-1]])
    paths = paths @ strokes.turning(dice.choice([0, 0, dice.within(0.15), dice.within(0.7)]))
    colour = ink_for(dice, canvas.ground)
    strength = np.abs(strongest - canvas.ground).sum() / np.abs(colour - canvas.ground).sum()
    canvas.draw(paths, Pen(canvas.faded(colour, min(1, strength * dice.uniform(0.08, 0.5))), dice.scale(0.008, 0.03)))


def litter(dice: Dice, canvas: Canvas, pen: Pen, clear: float, count: int) -> None:
    """Writing, codes, doodles and objects, all further than `clear` cells from the middle."""
    for _ in range(count):
        size = dice.scale(0.25, 1.5)
        away, along = clear + size * 0.6 + dice.scale(0.05, 5), dice.within(4)
        away *= dice.choice([-1, 1])
        beside = dice.chance(0.5)
        spot = canvas.moved(*((away, along) if beside else (along, away)), size)
        own = pen if dice.chance(0.5) else Pen(any_colour(dice), dice.scale(0.02, 0.1))
        _thing(dice, spot, own._replace(width=min(own.width / size, 0.15)), runs_left=beside and away < 0)


def _thing(dice: Dice, spot: Canvas, pen: Pen, runs_left: bool) -> None:
    kind = dice.choice(["text", "text", "word", "mark", "code", "bars", "disc", "slab", "box"])
    if kind == "text":
        text = "".join(dice.choices(_LETTERS, k=dice.randint(3, 24)))
        height = dice.uniform(0.15, 0.5)
        for baseline in np.arange(-0.5 + height, 0.5, 1.5 * height):
            spot.write(dice, text, (-len(text) * height if runs_left else -0.5, baseline), height, pen.colour)
            text = "".join(dice.sample(text, len(text)))
    elif kind == "word":
        spot.draw([strokes.scribble(dice, (0, 0), 0.5) * [-1 if runs_left else 1, 1]], pen)
    elif kind == "mark":
        spot.draw(strokes.mark(dice, dice.choice("XO"), (0, 0), 0.35, 1), pen)
    elif kind == "code":
        dots = np.argwhere(dice.noise(9, 9) > 0) / 8 - 0.5
        spot.draw(np.stack([dots, dots + 0.01], 1), pen._replace(width=0.1))
    elif kind == "bars":
        spot.draw([np.array([[x, -0.5], [x, 0.5]]) for x in 0.3 * dice.noise(16).clip(-2, 2)], pen)
    elif kind == "disc":
        spot.fill(0.5 * strokes.ring(dice, dice.random())[0], pen.colour)
    elif kind == "slab":
        spot.fill(strokes.box(-0.5, -dice.random() / 2, 0.5, 0.3) @ strokes.turning(dice.within(2)), pen.colour)
    else:
        spot.draw([strokes.box(-0.5, -0.5, 0.5, 0.5)], pen)


def jumble(dice: Dice, canvas: Canvas) -> None:
    """Overlapping shapes of every size, which have the edges and junctions of an ordinary photograph."""
    side, palette = len(canvas.image), [any_colour(dice) for _ in range(dice.randint(1, 6))]
    angle, disorder, round_share = dice.within(45), dice.choice([0, 5, 90]), dice.random()
    for size in sorted((dice.scale(4, side) for _ in range(dice.randint(10, 70))), reverse=True):
        outline = (dice.uniform(0, side), dice.uniform(0, side)), (size, size * dice.scale(0.05, 1))
        shape = *outline, angle + dice.choice([0, 90]) + dice.within(disorder)
        colour = (dice.choice(palette) * dice.uniform(0.4, 1.2)).tolist()
        if dice.chance(round_share):
            cv2.ellipse(canvas.image, shape, colour, -1)
        else:
            cv2.fillConvexPoly(canvas.image, cv2.boxPoints(shape).astype(np.int32), colour)


def wallpaper(dice: Dice, canvas: Canvas) -> None:
    """A picture behind a program's controls, more or less out of focus."""
    jumble(dice, canvas)
    cv2.blur(canvas.image, (dice.choice([1, 5, 15, 41]),) * 2, canvas.image)


def page_of_text(dice: Dice, canvas: Canvas, colour: np.ndarray) -> None:
    height = dice.scale(0.12, 0.8)
    for baseline in np.arange(-3, 3, height * dice.uniform(1.3, 2.5)):
        canvas.write(dice, "".join(dice.choices(_LETTERS, k=round(7 / height))), (-3, baseline), height, colour)


def specks(dice: Dice, canvas: Canvas, pen: Pen) -> None:
    """Dots and slips of the pen, which are no marks."""
    for _ in range(dice.randint(1, 5)):
        start = np.array([dice.within(2), dice.within(2)])
        path = np.array([start, start + dice.scale(0.005, 0.06) * dice.noise(2)])
        canvas.draw([path], Pen(canvas.faded(pen.colour, dice.uniform(0.3, 1)), min(pen.width, 0.035)))


def put_on_table(dice: Dice, canvas: Canvas, clear: float) -> None:
    """Cut the surface down to a sheet, and show a cluttered table around it."""
    side = len(canvas.image)
    grain = cv2.resize(dice.noise(dice.randint(2, 60), dice.randint(2, 60)), (side, side))
    table = canvas.copy()
    colour = any_colour(dice) * dice.uniform(0.2, 1)
    cv2.transform(cv2.convertScaleAbs(grain, None, dice.scale(2, 30), 128), colour[:, None] / 128, table.image)
    if dice.chance(0.3):
        jumble(dice, table)
    litter(dice, table, Pen(any_colour(dice), 0.1), clear, dice.randint(0, 8))
    left, top, right, bottom = (clear + dice.scale(0.05, 5) for _ in range(4))
    sheet = strokes.box(-left, -top, right, bottom) @ strokes.turning(dice.within(math.pi / 20))
    mask = Canvas(np.zeros((side, side), np.uint8), canvas.ground, canvas.view, canvas.cell_pixels)
    mask.fill(sheet, np.array([255]))
    cv2.copyTo(table.image, (mask.image < 128).view(np.uint8), canvas.image)
