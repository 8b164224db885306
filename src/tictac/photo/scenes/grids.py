"""Boards, and the things that look like one. The middle cell of a board spans -0.5 to 0.5."""

import math
from collections.abc import Callable
from itertools import pairwise, product

import numpy as np

from tictac.photo.geometry import MIDDLE_CELL
from tictac.photo.scenes import strokes
from tictac.photo.scenes.canvas import Canvas, Pen, any_colour, ink_for
from tictac.photo.scenes.dice import Dice

_WINNING_ENDS = ((0, 2), (3, 5), (6, 8), (0, 6), (1, 7), (2, 8), (0, 8), (2, 6))


class Artist:
    """One way of drawing, kept up over a whole grid."""

    def __init__(self, dice: Dice, canvas: Canvas, printed: bool) -> None:
        self.dice, self.canvas, self.printed = dice, canvas, printed
        self.pen = Pen(canvas.faded(ink_for(dice, canvas.ground), dice.uniform(0.6, 1)), dice.scale(0.01, 0.17))
        self.waviness = 0 if printed else dice.uniform(0.04, 0.11) if dice.chance(0.12) else dice.scale(0.003, 0.03)
        self.shake = 0 if printed and dice.chance(0.6) else dice.uniform(0.3, 1.1)
        self.mark_radius = dice.uniform(0.08, 0.18) if dice.chance(0.15) else dice.uniform(0.18, 0.42)
        self.mark_pens = dict.fromkeys("XO", self.pen)
        if dice.chance(0.7 if printed else 0.3):
            width = dice.scale(0.02, 0.16) if printed else self.pen.width * dice.scale(0.6, 1.7)
            self.mark_pens = {symbol: Pen(ink_for(dice, canvas.ground), width) for symbol in "XO"}
        unevenness = 0 if printed else dice.uniform(0, 0.075)
        self._bends, self._phases = unevenness * dice.noise(3, 2), 3 * dice.noise(3)
        self._waves = 0.8 * dice.noise(2, 3)

    def bend(self, points: np.ndarray) -> np.ndarray:
        """Nobody draws parallel lines; bending the whole plane keeps the marks in their cells."""
        return points + np.sin(points @ self._waves + self._phases) @ self._bends

    def draw(self, paths: list[np.ndarray], pen: Pen) -> None:
        self.canvas.draw(map(self.bend, paths), pen)

    def grid(self, xs: list[float], ys: list[float], boxed: bool) -> None:
        """`xs` and `ys` are the edges of the cells."""
        dice = self.dice
        if self.printed and dice.chance(0.3):
            return self._tiles(xs, ys)
        overshoot = 0 if self.printed else dice.choice([0.05, 0.15, 0.3])
        shortfall = 0 if self.printed else 0.05 if boxed else dice.choice([0.1, 0.3, 0.5])
        paths = []
        for places, ends, axes in ((xs, ys, [0, 1]), (ys, xs, [1, 0])):
            for place in places if boxed else places[1:-1]:
                low, high = (dice.uniform(-shortfall, overshoot) for _ in range(2))
                path = strokes.line(dice, (place, ends[0] - low), (place, ends[-1] + high), self.waviness)
                paths.append(path[:, axes])
        if dice.chance(0.04):
            paths = [path[start : start + 2] for path in paths for start in range(0, len(path) - 1, 2)]  # dashes
        elif not self.printed and dice.chance(0.1):
            paths += [path + 0.03 * dice.noise(2) for path in paths if dice.chance(0.5)]  # gone over again
        return self.draw(paths, self.pen)

    def _tiles(self, xs: list[float], ys: list[float]) -> None:
        """Cells as buttons on a screen."""
        dice, gap = self.dice, self.dice.uniform(0.02, 0.09)
        colour = self.canvas.faded(self.pen.colour, dice.uniform(0.2, 1))
        for (left, right), (top, bottom) in product(pairwise(xs), pairwise(ys)):
            self.canvas.fill(strokes.box(left + gap, top + gap, right - gap, bottom - gap), colour)
        self.mark_pens = {symbol: pen._replace(colour=ink_for(dice, colour)) for symbol, pen in self.mark_pens.items()}

    def mark(self, symbol: str, centre: strokes.Point) -> None:
        dice, pen = self.dice, self.mark_pens[symbol]
        radius = min(0.55, self.mark_radius * math.exp(self.shake * dice.within(0.35)))
        slack = self.shake * max(0.08, 0.6 * (0.5 - radius))
        centre = centre[0] + dice.within(slack), centre[1] + dice.within(slack)
        width = min(pen.width, radius * (0.5 if symbol == "X" else 0.8))  # any thicker, and it is a blot
        self.draw(strokes.mark(dice, symbol, centre, radius, self.shake), pen._replace(width=width))

    def marks(self, xs: list[float], ys: list[float]) -> tuple[str, list[strokes.Point]]:
        """Fill the cells at random, with no regard for the rules. Returns them and their centres."""
        centres = [((left + right) / 2, (top + low) / 2) for top, low in pairwise(ys) for left, right in pairwise(xs)]
        filled, share_of_x = self.dice.uniform(-0.05, 1.2), self.dice.choice([0.5] * 8 + [0, 1])
        cells = "".join("OX"[self.dice.chance(share_of_x)] if self.dice.chance(filled) else "." for _ in centres)
        for symbol, centre in zip(cells, centres, strict=True):
            if symbol != ".":
                self.mark(symbol, centre)
        return cells, centres


def draw_board(artist: Artist) -> tuple[str, np.ndarray]:
    """Returns its cells and its four inner crossings."""
    dice = artist.dice
    boxed = dice.chance(0.5 if artist.printed else 0.25)
    spread = 0 if artist.printed else 0.2 if boxed else dice.choice([0.15, 0.4])
    left, right, top, bottom = (0.5 + math.exp(dice.uniform(-0.7 * spread, spread)) for _ in range(4))
    xs, ys = [-left, -0.5, 0.5, right], [-top, -0.5, 0.5, bottom]
    if artist.printed and dice.chance(0.15):  # a cell that a program highlights
        corner = np.array([dice.randint(-1, 1), dice.randint(-1, 1)]) - 0.5
        artist.canvas.fill(strokes.box(*corner, *(corner + 1)), artist.canvas.faded(any_colour(dice), 0.25))
    artist.grid(xs, ys, boxed)
    cells, centres = artist.marks(xs, ys)
    won = [(a, b) for a, b in _WINNING_ENDS if cells[a] == cells[(a + b) // 2] == cells[b] != "."]
    if won and dice.chance(0.45):
        start, end = (np.add(centres[cell], 0.07 * artist.shake * dice.noise(2)) for cell in dice.choice(won))
        beyond = (end - start) * dice.uniform(0.05, 0.25)
        path = strokes.line(dice, tuple(start - beyond), tuple(end + beyond), artist.waviness / 2)
        artist.draw([path], artist.mark_pens[dice.choice("XO")])
    return cells, artist.bend(MIDDLE_CELL)


def _edges(dice: Dice, count: int) -> list[float]:
    """Edges of `count` cells, one of which is the middle cell."""
    before = dice.randint(1, count - 2) if count > 2 else dice.randrange(count)
    return [index - before - 0.5 for index in range(count + 1)]


def _other_grid(artist: Artist) -> None:
    dice = artist.dice
    cols = dice.choice([1, 2, 2, 4, 4, 4, 5, 5, 6, 7, 8, 10])
    counts = [cols, cols if dice.chance(0.65) else dice.randint(2, 7)]
    dice.shuffle(counts)
    xs, ys = (_edges(dice, count) for count in counts)
    artist.grid(xs, ys, boxed=dice.chance(0.5))
    if dice.chance(0.75):
        artist.marks(xs, ys)


def _sudoku(artist: Artist) -> None:
    """Its blocks form a boxed 3x3 grid."""
    dice, canvas = artist.dice, artist.canvas
    edges = np.linspace(-1.5, 1.5, 10)
    paths = [np.array([[edge, -1.5], [edge, 1.5]]) for edge in edges]
    paths += [path[:, ::-1] for path in paths]
    width = dice.uniform(0.015, 0.05)
    canvas.draw(paths, artist.pen._replace(width=width * dice.uniform(0.25, 0.7)))
    canvas.draw(paths[:10:3] + paths[10::3], artist.pen._replace(width=width))
    for left, bottom in product(edges[:-1], edges[1:]):
        if dice.chance(0.35):
            canvas.write(dice, str(dice.randint(1, 9)), (left + 0.09, bottom - 0.07), 0.19, artist.pen.colour)


def _chequers(artist: Artist) -> None:
    count = artist.dice.randint(4, 9)
    xs, ys = _edges(artist.dice, count), _edges(artist.dice, count)
    for left, top in product(xs[:-1], ys[:-1]):
        if round(left + top) % 2:
            artist.canvas.fill(strokes.box(left, top, left + 1, top + 1), artist.pen.colour)


def _loose_marks(artist: Artist) -> None:
    for _ in range(artist.dice.randint(1, 9)):
        artist.mark(artist.dice.choice("XO"), (artist.dice.within(1.8), artist.dice.within(1.8)))


def _boxes(artist: Artist) -> None:
    dice = artist.dice
    paths = [strokes.box(-0.5, -0.5, 0.5, 0.5)] if dice.chance(0.6) else []
    for _ in range(dice.randint(1, 4)):
        paths.append(strokes.box(*(dice.within(2) for _ in range(4))))
    artist.draw(paths, artist.pen)


def _stray_lines(artist: Artist) -> None:
    dice = artist.dice
    for _ in range(dice.randint(0, 6)):
        start, end = ((dice.within(2.5), dice.within(2.5)) for _ in range(2))
        artist.draw([strokes.line(dice, start, end, artist.waviness)], artist.pen)


DECOYS: list[Callable[[Artist], None]] = [*[_other_grid] * 7, _sudoku, _chequers, _loose_marks, _boxes, _stray_lines]
