"""Grids of buttons: a program's board, and the keypads and puzzles that are built the same way."""

import math
from itertools import product

import numpy as np

from tictac.photo.geometry import MIDDLE_CELL
from tictac.photo.scenes import contents, lettering, strokes, surroundings
from tictac.photo.scenes.canvas import Canvas, Pen, any_colour, clear_ink_for, ink_for
from tictac.photo.scenes.contents import Subject
from tictac.photo.scenes.grids import strike_through
from tictac.photo.scenes.randomness import SceneRandom

_PHONE_LETTERS = ("", "ABC", "DEF", "GHI", "JKL", "MNO", "PQRS", "TUV", "WXYZ", "", "+", "")
_LEGIBLE_PIXELS = 4.5
_CALCULATOR_KEYS = (*"+-×÷=%./*()C√±", "CE", "AC", "DEL", "M+", "sin", "00")


class _Keys:
    """One style of button, kept up over a whole grid. The longer side of a cell is 1."""

    def __init__(self, rng: SceneRandom, canvas: Canvas, may_be_bare: bool = False) -> None:
        self.rng, self.canvas = rng, canvas
        aspect = math.exp(rng.uniform(-0.4, 0.7)) if rng.chance(0.3) else 1
        self.size = np.array([aspect, 1]) / max(aspect, 1)
        self.crossings = MIDDLE_CELL * self.size
        self.style = rng.choice(
            ["tiles"] * 4 + ["outlined"] * 2 + ["raised", "lines", "lines"] + (["bare"] if may_be_bare else [])
        )
        self.gap = rng.scale(0.006, 0.09)
        self.rounding = rng.choice([0, 0, 0, rng.uniform(0.03, 0.22), rng.uniform(0.03, 0.22)])
        if rng.chance(0.2 if may_be_bare else 0.03):
            self.rounding = 0.5
        self.back = canvas.ground if rng.chance(0.55) else any_colour(rng)
        strength = rng.scale(0.1, 1)
        self.edge = self.back + max(strength, 0.25) * (ink_for(rng, self.back) - self.back)
        self.face = self.back + strength * (ink_for(rng, self.back) - self.back)
        if self.style in ("lines", "bare") or (self.style != "tiles" and rng.chance(0.5)):
            self.face = self.back
        self.typeface = lettering.any_typeface(rng)
        height = self.size.min() * (rng.uniform(0.07, 0.2) if rng.chance(0.3) else rng.uniform(0.2, 0.78))
        self.height = max(height, _LEGIBLE_PIXELS / canvas.cell_pixels)
        self.ink_for = clear_ink_for if self.height < 0.3 else ink_for
        self.ink = self.ink_for(rng, self.face)

    def grid(self, rows: int, cols: int) -> list[np.ndarray]:
        """Returns the centres, row by row. A cell that is not on the rim lies in the middle of the picture."""
        rng = self.rng
        first = -np.array([rng.randint(1, max(1, count - 2)) for count in (cols, rows)])
        low, high = (first - 0.5) * self.size, (first + [cols, rows] - 0.5) * self.size
        margin = rng.choice([self.gap, self.gap, rng.uniform(0.05, 0.5)])
        if rng.chance(0.15):
            surroundings.wallpaper(rng, self.canvas)
        if rng.chance(0.2):
            surroundings.litter(rng, self.canvas, Pen(self.edge, 0.05), np.abs([low, high]).max(), rng.randint(1, 6))
        self.canvas.fill(strokes.rounded_box(low - margin, high + margin, self.rounding / 3), self.back)
        centres = [(first + [col, row]) * self.size for row, col in product(range(rows), range(cols))]
        if self.style == "lines":
            boxed = rng.chance(0.4)
            xs, ys = (np.linspace(low[axis], high[axis], count + 1) for axis, count in enumerate((cols, rows)))
            paths = [np.array([[x, low[1]], [x, high[1]]]) for x in (xs if boxed else xs[1:-1])]
            paths += [np.array([[low[0], y], [high[0], y]]) for y in (ys if boxed else ys[1:-1])]
            self.canvas.draw(paths, Pen(self.edge, self.gap * 1.3))
        elif self.style != "bare":
            self._buttons(centres)
        self._captions(low - margin, high + margin)
        return centres

    def outline(self, centre: np.ndarray) -> np.ndarray:
        half = self.size / 2 - self.gap - 0.008
        return strokes.rounded_box(centre - half, centre + half, self.rounding)

    def _buttons(self, centres: list[np.ndarray]) -> None:
        outlines = self.outline(np.zeros(2)) + np.array(centres)[:, None]
        width = self.rng.scale(0.008, 0.04)
        if self.style == "raised":
            self.canvas.fill_all(outlines + width, self.face * 0.5 if self.face.mean() > 60 else self.edge)
            self.canvas.fill_all(outlines - width / 2, self.face * 0.5 + 128)
        self.canvas.fill_all(outlines, self.face)
        if self.style == "outlined":
            self.canvas.draw(outlines, Pen(self.edge, width))

    def _captions(self, low: np.ndarray, high: np.ndarray) -> None:
        """A title, a score or a further button, close above and below."""
        rng = self.rng
        for edge, way in ((low[1], -1), (high[1], 1)):
            if rng.chance(0.55):
                height, ground = rng.uniform(0.1, 0.3), self.canvas.ground
                y = edge + way * (height + rng.scale(0.02, 0.5))
                if rng.chance(0.5):
                    reach, ground = rng.choice([high[0], rng.uniform(0.4, 1.2)]), rng.choice([self.face, self.edge])
                    self.canvas.fill(strokes.box(-reach, y - height, reach, y + height), ground)
                text = rng.choice(["X O X", "Player X", "O wins", *[lettering.words(rng, rng.randint(4, 14))] * 3])
                self.typeface.print(self.canvas, text, (0, y), height, ink_for(rng, ground))

    def tint(self, centre: np.ndarray, colour: np.ndarray) -> None:
        self.canvas.fill(self.outline(centre), colour)

    def label(self, centres: list[np.ndarray], labels: list[str]) -> None:
        for centre, text in zip(centres, labels, strict=True):
            if text:
                height = min(self.height, 0.8 * self.size[0] / len(text))
                self.typeface.print(self.canvas, text, tuple(centre), height, self.ink)

    def play(self, centres: list[np.ndarray], cells: str) -> None:
        """X's and O's, as letters or as shapes, on buttons that may change colour with them."""
        rng = self.rng
        as_letters, lower_case = self.height < 0.16 or rng.chance(0.6), rng.chance(0.12) and self.height > 0.15
        width, tinted, own_inks = self.height * rng.scale(0.06, 0.3), rng.chance(0.2), rng.chance(0.55)
        radius = self.height * rng.uniform(0.5, 0.65)
        rim = rng.uniform(0.015, 0.04) if self.height > 0.35 and rng.chance(0.25) else 0  # an outline, or a shadow
        rim_colour, hollow = ink_for(rng, self.face), rng.chance(0.35)
        offset = 0.025 * rng.noise(2).clip(-2, 2)
        for symbol in "XO":
            face = self.face + rng.uniform(0.2, 1) * (any_colour(rng) - self.face) if tinted else self.face
            ink = self.ink_for(rng, face) if own_inks or tinted else self.ink
            for centre in (centre for centre, cell in zip(centres, cells, strict=True) if cell == symbol):
                if tinted:
                    self.tint(centre, face)
                elif rng.chance(0.06):  # the last move, or part of the winning line
                    self.tint(centre, face + 0.3 * (any_colour(rng) - face))
                if as_letters:
                    text = symbol.lower() if lower_case else symbol
                    if rim:
                        self.typeface.print(self.canvas, text, tuple(centre + offset + rim), self.height, rim_colour)
                    self.typeface.print(self.canvas, text, tuple(centre + offset), self.height, ink)
                else:
                    paths = strokes.mark(rng, symbol, tuple(centre), radius * (1.1 if symbol == "X" else 0.9), 0)
                    if rim:
                        self.canvas.draw(paths, Pen(rim_colour, width + 2 * rim))
                    self.canvas.draw(paths, Pen(face if rim and hollow else ink, width))


def program_board(rng: SceneRandom, canvas: Canvas) -> Subject:
    keys, cells = _Keys(rng, canvas), contents.random_marks(rng)
    if keys.rounding == 0.5:  # nine blank discs are a pattern lock
        cells = contents.with_a_mark(rng, cells)
    centres = keys.grid(3, 3)
    if rng.chance(0.12):
        # Nine numbered buttons are a keypad.
        cells = contents.numbered(rng, cells if keys.style == "lines" else contents.with_a_mark(rng, cells))
        keys.label(centres, [cell.strip("XO") for cell in cells])
    elif rng.chance(0.05):
        keys.label(centres, ["-" if cell == "." else "" for cell in cells])
    keys.play(centres, cells)
    if rng.chance(0.3):
        strike_through(rng, canvas, cells, centres, Pen(ink_for(rng, keys.face), rng.scale(0.015, 0.08)))
    return Subject(True, cells, keys.crossings)


def keypad(rng: SceneRandom, canvas: Canvas) -> Subject:
    keys = _Keys(rng, canvas, may_be_bare=True)
    digits = list(rng.choice(["123456789", "123456789", "789456123", "987654321"]))
    kind = rng.choice(["nine", "phone", "phone", "calculator", "calculator"])
    if kind == "nine":
        keys.style = keys.style.replace("lines", "outlined")  # between lines, they are an empty board's numbers
        keys.label(keys.grid(3, 3), digits)
        return Subject(False, "".join(digits), keys.crossings)
    if kind == "phone":
        centres = keys.grid(4, 3)
        if rng.chance(0.5):
            keys.height = min(keys.height, 0.33 * keys.size[1])
            small = keys.height * rng.uniform(0.4, 0.8)
            for centre, letters in zip(centres, _PHONE_LETTERS, strict=True):
                keys.typeface.print(canvas, letters or " ", (centre[0], centre[1] + keys.height * 0.8), small, keys.ink)
            centres = [centre - [0, keys.height * 0.4] for centre in centres]
        keys.label(centres, [*digits, *rng.choice([("*", "0", "#"), ("", "0", ""), ("C", "0", "←")])])
    else:
        rows, cols = rng.randint(4, 6), rng.choice([3, 4, 4, 5])
        labels = np.array(rng.choices(_CALCULATOR_KEYS, k=rows * cols), object).reshape(rows, cols)
        top = rng.randint(0, rows - 4)
        labels[top : top + 3, :3], labels[top + 3, rng.randrange(2)] = np.reshape(digits, (3, 3)), "0"
        keys.label(keys.grid(rows, cols), list(labels.flat))
    return Subject(False, None, keys.crossings)


def puzzle(rng: SceneRandom, canvas: Canvas) -> Subject:
    """Nine tiles that hold anything but a game."""
    keys, labels = _Keys(rng, canvas, may_be_bare=True), contents.foreign_labels(rng)
    centres, colourful = keys.grid(3, 3), rng.chance(0.15)
    for centre, text in zip(centres, labels, strict=True):
        if not text and rng.chance(0.7):
            keys.tint(centre, keys.back)
        elif colourful:
            keys.tint(centre, keys.face + 0.4 * (any_colour(rng) - keys.face))
    keys.label(centres, labels)
    return Subject(False, contents.cells_of(labels), keys.crossings)


def larger_game(rng: SceneRandom, canvas: Canvas) -> Subject:
    keys, rows = _Keys(rng, canvas), rng.randint(4, 6)
    centres = keys.grid(rng.choice([rows, rows, 3]), rows)
    if rng.chance(0.6):
        keys.play(centres, contents.random_marks(rng, len(centres)))
    else:
        pool = rng.choice([["", *map(str, range(1, 16))], ["", "", "2", "4", "8", "16"], contents.LETTERS + "XO"])
        keys.label(centres, rng.choices(pool, k=len(centres)))
    return Subject(False, None, keys.crossings)
