"""Grids and their marks. The middle cell of a board spans -0.5 to 0.5."""

import math
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from tictac.photo.geometry import MIDDLE_CELL
from tictac.photo.scenes import contents, lettering, strokes
from tictac.photo.scenes.canvas import Canvas, Pen, any_colour, ink_for
from tictac.photo.scenes.randomness import SceneRandom

_WINNING_ENDS = ((0, 2), (3, 5), (6, 8), (0, 6), (1, 7), (2, 8), (0, 8), (2, 6))


class Artist:
    """One way of drawing, kept up over a whole grid."""

    def __init__(self, rng: SceneRandom, canvas: Canvas, printed: bool) -> None:
        self.rng, self.canvas, self.printed = rng, canvas, printed
        self.pen = Pen(canvas.faded(ink_for(rng, canvas.ground), rng.uniform(0.6, 1)), rng.scale(0.01, 0.17))
        self.waviness = 0 if printed else rng.uniform(0.04, 0.11) if rng.chance(0.12) else rng.scale(0.003, 0.03)
        self.shake = 0 if printed and rng.chance(0.6) else rng.uniform(0.3, 1.1)
        self.mark_radius = rng.uniform(0.06, 0.18) if rng.chance(0.17) else rng.uniform(0.18, 0.42)
        self.mark_pens = dict.fromkeys("XO", self.pen)
        if rng.chance(0.7 if printed else 0.3):
            width = rng.scale(0.02, 0.16) if printed else self.pen.width * rng.scale(0.6, 1.7)
            self.mark_pens = {symbol: Pen(ink_for(rng, canvas.ground), width) for symbol in "XO"}
        if not printed and rng.chance(0.1):  # small marks in pencil, in a grid that was drawn more firmly
            self.mark_radius = rng.uniform(0.07, 0.2)
            pencil = Pen(canvas.faded(self.pen.colour, rng.uniform(0.3, 0.65)), rng.scale(0.01, 0.035))
            self.mark_pens = dict.fromkeys("XO", pencil)
        self.solid_os = printed and self.mark_radius > 0.18 and rng.chance(0.08)
        unevenness = 0 if printed else rng.uniform(0, 0.075)
        self._bends, self._phases = unevenness * rng.noise(3, 2), 3 * rng.noise(3)
        self._waves = 0.8 * rng.noise(2, 3)

    def bend(self, points: np.ndarray) -> np.ndarray:
        """Nobody draws parallel lines; bending the whole plane keeps the marks in their cells."""
        return points + np.sin(points @ self._waves + self._phases) @ self._bends

    def draw(self, paths: list[np.ndarray], pen: Pen) -> None:
        self.canvas.draw(map(self.bend, paths), pen)

    def grid(self, xs: list[float], ys: list[float], boxed: bool) -> None:
        """`xs` and `ys` are the edges of the cells."""
        rng = self.rng
        if self.printed and rng.chance(0.3):
            return self._tiles(xs, ys)
        overshoot = 0 if self.printed else rng.choice([0.05, 0.15, 0.3])
        shortfall = 0 if self.printed else 0.05 if boxed else rng.choice([0.1, 0.3, 0.5])
        paths = []
        for places, ends, axes in ((xs, ys, [0, 1]), (ys, xs, [1, 0])):
            for place in places if boxed else places[1:-1]:
                low, high = (rng.uniform(-shortfall, overshoot) for _ in range(2))
                path = strokes.line(rng, (place, ends[0] - low), (place, ends[-1] + high), self.waviness)
                paths.append(path[:, axes])
        if rng.chance(0.04):
            paths = [path[start : start + 2] for path in paths for start in range(0, len(path) - 1, 2)]  # dashes
        elif not self.printed and rng.chance(0.1):
            paths += [path + 0.03 * rng.noise(2) for path in paths if rng.chance(0.5)]  # gone over again
        return self.draw(paths, self.pen)

    def _tiles(self, xs: list[float], ys: list[float]) -> None:
        """Cells as buttons on a screen."""
        rng, gap = self.rng, self.rng.uniform(0.02, 0.09)
        colour = self.canvas.faded(self.pen.colour, rng.uniform(0.2, 1))
        for (left, right), (top, bottom) in product(pairwise(xs), pairwise(ys)):
            self.canvas.fill(strokes.box(left + gap, top + gap, right - gap, bottom - gap), colour)
        self.mark_pens = {symbol: pen._replace(colour=ink_for(rng, colour)) for symbol, pen in self.mark_pens.items()}

    def mark(self, symbol: str, centre: strokes.Point, room: float = 1) -> None:
        """`room` is the shorter side of its cell."""
        rng, pen = self.rng, self.mark_pens[symbol]
        radius = min(0.55, self.mark_radius * math.exp(self.shake * rng.within(0.35)))
        if rng.chance(0.03 * self.shake):
            radius = rng.uniform(0.05, 0.12)  # a mere flick among marks of the usual size
        radius *= room ** rng.uniform(0, 1)  # some people fill a large cell, and others keep to one size
        slack = self.shake * max(0.08, 0.6 * (min(room, 1.4) / 2 - radius))
        centre = centre[0] + rng.within(slack), centre[1] + rng.within(slack)
        width = min(pen.width, radius * (0.5 if symbol == "X" else 0.8))  # any thicker, and it is a blot
        paths = strokes.mark(rng, symbol, centre, radius, self.shake)
        if symbol == "O" and self.solid_os:
            self.canvas.fill_all(map(self.bend, paths), pen.colour)
        self.draw(paths, pen._replace(width=width))

    def marks(self, xs: list[float], ys: list[float]) -> tuple[str, list[strokes.Point]]:
        """Fill the cells at random, with no regard for the rules. Returns them and their centres."""
        centres = [((left + right) / 2, (top + low) / 2) for top, low in pairwise(ys) for left, right in pairwise(xs)]
        cells = contents.random_marks(self.rng, len(centres))
        rooms = np.minimum.outer(np.diff(ys), np.diff(xs)).flatten().clip(min=1)
        for symbol, centre, room in zip(cells, centres, rooms, strict=True):
            if symbol != ".":
                self.mark(symbol, centre, room)
        return cells, centres

    def label(self, labels: list[str], height: float, offset: float = 0) -> None:
        """Write in the nine cells of a board, `offset` cells up and left of their middles."""
        rng, face = self.rng, lettering.any_typeface(self.rng)
        for text, (row, col) in zip(labels, product((-1, 0, 1), repeat=2), strict=True):
            if text:
                centre = self.bend(np.array([col, row]) - offset + 0.04 * self.shake * rng.noise(2))
                size = min(height, 0.7 / len(text)) * math.exp(self.shake * rng.within(0.2))
                face.print(self.canvas, text, tuple(centre), size, self.pen.colour)


class TapeArtist(Artist):
    """Lays the grid in broad tape, and draws the marks with a fine pen, which may be nearly dry."""

    def __init__(self, rng: SceneRandom, canvas: Canvas) -> None:
        super().__init__(rng, canvas, printed=False)
        self.pen = Pen(ink_for(rng, canvas.ground), rng.uniform(0.09, 0.24))
        self.mark_radius = rng.uniform(0.1, 0.3)
        pens = [
            Pen(canvas.faded(ink_for(rng, canvas.ground), rng.uniform(0.4, 1)), rng.scale(0.01, 0.04)) for _ in "XO"
        ]
        self.mark_pens = {"X": pens[0], "O": pens[rng.chance(0.25)]}

    def grid(self, xs: list[float], ys: list[float], boxed: bool) -> None:
        rng, half, strips = self.rng, self.pen.width / 2, []
        if rng.chance(0.4):  # on a sheet that ends where the tape does
            sheet = self.canvas.faded(any_colour(rng), rng.uniform(0.05, 0.2))
            self.canvas.fill(self.bend(strokes.box(xs[0], ys[0], xs[-1], ys[-1])), sheet)
        for places, ends, axes in ((xs, ys, [0, 1]), (ys, xs, [1, 0])):
            for place in places if boxed else places[1:-1]:
                line = strokes.line(rng, (place, ends[0] - half * boxed), (place, ends[-1] + half * boxed), 0.008)
                strips.append(np.concatenate([line - [half, 0], line[::-1] + [half, 0]])[:, axes])
        self.canvas.fill_all(map(self.bend, strips), self.pen.colour)


def _winning_stroke(rng: SceneRandom, cells: str, centres: Sequence, shake: float, waviness: float) -> list[np.ndarray]:
    """One path through a winning line, or none if nobody has won."""
    won = [(a, b) for a, b in _WINNING_ENDS if cells[a] == cells[(a + b) // 2] == cells[b] != "."]
    if not won:
        return []
    start, end = (np.add(centres[cell], 0.07 * shake * rng.noise(2)) for cell in rng.choice(won))
    beyond = (end - start) * rng.uniform(0.05, 0.25)
    return [strokes.line(rng, tuple(start - beyond), tuple(end + beyond), waviness)]


def strike_through(rng: SceneRandom, canvas: Canvas, cells: str, centres: Sequence, pen: Pen) -> None:
    canvas.draw(_winning_stroke(rng, cells, centres, shake=0, waviness=0), pen)


def draw_board(artist: Artist, outer: tuple[float, float] = (1, 1)) -> tuple[str, np.ndarray]:
    """Returns its cells and its four inner crossings. `outer` is the usual width and height of a corner cell."""
    rng = artist.rng
    boxed = rng.chance(0.5 if artist.printed else 0.25)
    spread = 0 if artist.printed else 0.2 if boxed else rng.choice([0.15, 0.4])
    spread /= max(outer) ** 2  # or the largest cells would leave the reader's view
    left, right, top, bottom = (
        0.5 + size * math.exp(rng.uniform(-0.7 * spread, spread)) for size in np.repeat(outer, 2)
    )
    xs, ys = [-left, -0.5, 0.5, right], [-top, -0.5, 0.5, bottom]
    if artist.printed and rng.chance(0.15):  # a cell that a program highlights
        corner = np.array([rng.randint(-1, 1), rng.randint(-1, 1)]) - 0.5
        artist.canvas.fill(strokes.box(*corner, *(corner + 1)), artist.canvas.faded(any_colour(rng), 0.25))
    artist.grid(xs, ys, boxed)
    cells, centres = artist.marks(xs, ys)
    if rng.chance(0.45):
        stroke = _winning_stroke(rng, cells, centres, artist.shake, artist.waviness / 2)
        artist.draw(stroke, artist.mark_pens[rng.choice("XO")])
    return cells, artist.bend(MIDDLE_CELL)
