"""Grids typed in a terminal, among other lines of text."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tictac.photo.geometry import MIDDLE_CELL
from tictac.photo.scenes import contents, lettering
from tictac.photo.scenes.canvas import Canvas, clear_ink_for, plain
from tictac.photo.scenes.contents import Subject
from tictac.photo.scenes.randomness import SceneRandom

# The characters across a cell and the lines down it, with how common they are.
_CELLS = {(1, 1): 10, (3, 1): 18, (3, 2): 1, (3, 3): 3, (5, 1): 2, (5, 2): 2, (5, 3): 4, (7, 3): 2, (9, 3): 2}


class _Ruling(NamedTuple):
    """The characters that a program rules its grid with."""

    bar: str  # between two cells
    rule: str = ""  # between two rows
    joint: str = ""  # where they meet
    underlined: bool = False  # the rule is part of a cell's last line
    sides: tuple[str, str] | None = None  # what a row always stands between; without them, it may be bars
    closed: float = 0.85  # how often a grid with sides also has a rule above and below
    widest: int = 9  # characters across a cell

    @property
    def shows_cells(self) -> bool:
        """If not, only what the cells hold shows where they are."""
        return bool(self.bar.strip())


_RULINGS = {
    _Ruling("|", "-", "-"): 10,
    _Ruling("|", "-", "+"): 9,
    _Ruling("|", "-", "|"): 4,
    _Ruling("|", "-", " "): 3,
    _Ruling("|", "_", "|", underlined=True): 8.5,
    _Ruling("|", "_", "|"): 1.5,
    _Ruling("|", "_", "_"): 3,
    _Ruling("|", "_", " "): 2,
    _Ruling("|", "=", "="): 1,
    _Ruling("||", "=", "="): 1,
    _Ruling("│", "─", "┼"): 4,
    _Ruling("║", "═", "╬"): 1,
    _Ruling("|", closed=0.35): 7,
    _Ruling("][", sides=("[", "]"), closed=0.35): 1,
    _Ruling(" ", closed=0.35): 2,
    _Ruling(" ", sides=("| ", " |"), closed=1, widest=1): 2,
}


class _Layout(NamedTuple):
    """How a program prints its grid."""

    ruling: _Ruling
    inner: int  # characters across a cell
    lines: int  # lines down a cell, without its rule
    left: str  # of a row, if anything
    right: str
    ends: str  # the rule above and below the grid, if any

    @property
    def pitch(self) -> tuple[int, int]:
        return self.inner + len(self.ruling.bar), self.lines + (bool(self.ruling.rule) and not self.ruling.underlined)

    def type(self, rows: list[list[str]]) -> tuple[list[str], tuple[int, int]]:
        """The lines, and the column and line of the second row's second cell."""
        text = [self._rule(self.ends, len(rows[0]))] if self.ends else []
        first, middle = len(text), (self.lines - 1) // 2
        for number, row in enumerate(rows):
            rule = self.ruling.rule if number < len(rows) - 1 else self.ends
            for line in range(self.lines):
                filler = rule if self.ruling.underlined and rule and line == self.lines - 1 else " "
                cells = [(label if line == middle else "").center(self.inner, filler) for label in row]
                text.append(self.left + self.ruling.bar.join(cells) + self.right)
            if rule and not self.ruling.underlined:
                text.append(self._rule(rule, len(row)))
        column = len(self.left) + self.pitch[0] + "X".center(self.inner).index("X")
        return text, (column, first + self.pitch[1] + middle)

    def _rule(self, rule: str, count: int) -> str:
        joint = self.ruling.joint or rule
        edge = joint * len(self.left)
        return edge + (joint * len(self.ruling.bar)).join([rule * self.inner] * count) + edge


def _any_layout(rng: SceneRandom) -> _Layout:
    inner, lines = rng.choices(list(_CELLS), list(_CELLS.values()))[0]
    ruling = rng.choices(list(_RULINGS), list(_RULINGS.values()))[0]
    left, right = ruling.sides or (ruling.bar * rng.chance(0.35),) * 2
    ends = (ruling.rule or "-") * rng.chance(ruling.closed if left else ruling.closed / 6)
    return _Layout(ruling, min(inner, ruling.widest), lines if ruling.rule else 1, left, right, ends)


def typed_board(rng: SceneRandom, canvas: Canvas) -> Subject:
    layout, with_numbers = _any_layout(rng), rng.chance(0.35)
    blank = rng.choice([""] * 10 * layout.ruling.shows_cells + ["-", "-", ".", "_", "*"])
    x, o = rng.choices([("X", "O"), ("x", "o"), ("X", "O" if with_numbers else "0")], [7, 2, 1])[0]
    boards = [contents.random_marks(rng) for _ in range(5)]
    if not layout.ruling.shows_cells:  # only a mark says that it is a board
        boards = [contents.with_a_mark(rng, cells) for cells in boards]
    if with_numbers:
        boards = [contents.numbered(rng, cells) for cells in boards]
    grids = [_rows([{"X": x, "O": o, ".": blank}.get(cell, cell) for cell in cells]) for cells in boards]
    return Subject(True, boards[0], *_show(rng, canvas, layout, grids if rng.chance(0.4) else grids[:1]))


def typed_puzzle(rng: SceneRandom, canvas: Canvas) -> Subject:
    layout, labels = _any_layout(rng), contents.foreign_labels(rng)
    crossings, _ = _show(rng, canvas, layout._replace(inner=max(layout.inner, 3)), [_rows(labels)])
    return Subject(False, contents.cells_of(labels), crossings)


def typed_table(rng: SceneRandom, canvas: Canvas) -> Subject:
    count, pool = rng.randint(4, 7), rng.choice([["X", "O", ""], [*"123456789", ""], [*contents.LETTERS]])
    rows = [rng.choices(pool, k=count) for _ in range(rng.choice([count, 4, 6]))]
    return Subject(False, None, _show(rng, canvas, _any_layout(rng), [rows])[0])


def _rows(labels: list[str]) -> list[list[str]]:
    return [labels[start : start + 3] for start in (0, 3, 6)]


def _show(
    rng: SceneRandom, canvas: Canvas, layout: _Layout, grids: list[list[list[str]]]
) -> tuple[np.ndarray, tuple[np.ndarray, ...]]:
    """The first grid in the middle, and the others above and below it. Returns its crossings, and theirs."""
    if rng.chance(0.7):
        canvas = replace(canvas, ground=canvas.ground * rng.uniform(0, 0.25))
        canvas.image[:] = plain(canvas.image.shape[:2], canvas.ground)
    text, places = _transcript(rng, layout, grids)
    spacing = rng.choice([0, 0, 2, 4, 7, 12])  # pixels between two lines
    character = np.array([lettering.TYPED_SHAPE[1] * rng.uniform(0.85, 1.1), lettering.TYPED_SHAPE[0] + spacing])
    character /= (character * layout.pitch).max()  # in cells: the longer side of a cell is 1
    corner = -(places[0] + 0.5) * character
    font = rng.choice([lettering.MONO[0]] * 3 + [lettering.MONO[1]])
    fonts = dict.fromkeys("XOxo0123456789", rng.choice([font, font, "cmtt10", "cmss10"]))
    fonts["-"] = rng.choice([font, "cmtt10"])  # a short dash, or a long one
    characters = np.array([list(line.ljust(max(map(len, text)))) for line in text])
    inks = [np.ones(characters.shape, bool)]
    if rng.chance(0.25):
        inks = [np.isin(characters, list(marks)) for marks in ("Xx", "Oo")]
        inks.append(~(inks[0] | inks[1]))
    for chosen in inks:
        mask = _mask(np.where(chosen, characters, " "), font, fonts, spacing)
        canvas.stamp(mask, corner, corner + character * characters.shape[::-1], clear_ink_for(rng, canvas.ground))
    middle, *others = (MIDDLE_CELL * character * layout.pitch + (place - places[0]) * character for place in places)
    return middle, tuple(others)


def _transcript(rng: SceneRandom, layout: _Layout, grids: list[list[list[str]]]) -> tuple[list[str], np.ndarray]:
    """All the lines, and the column and line of each grid's middle."""
    text: list[str] = []
    places, talkative, labelled = np.zeros((len(grids), 2)), rng.chance(0.7), rng.chance(0.12)
    indent = 2 if labelled else rng.choice([0, 0, 1, 6])

    def talk(least: int) -> list[str]:
        count = rng.randint(least, 3)
        return [lettering.words(rng, rng.choice([0, 12, 22, 30]) * talkative) for _ in range(count)]

    for index in np.roll(range(len(grids)), len(grids) // 2):
        lines, (column, line) = layout.type(grids[index])
        lines = [" " * indent + each for each in lines]
        text += talk(1)
        if labelled:  # as in a table, with a name for each row and column
            step, down = layout.pitch
            text.append(" " * (indent + column - step) + "".join(name.ljust(step) for name in "ABC"))
            for row in range(3):
                lines[line + (row - 1) * down] = str(row + 1) + lines[line + (row - 1) * down][1:]
        places[index] = indent + column, len(text) + line
        text += lines
    return text + talk(0), places


def _mask(characters: np.ndarray, font: str, fonts: dict[str, str], spacing: int) -> np.ndarray:
    distinct, index = np.unique(characters, return_inverse=True)
    glyphs = np.stack([lettering.typed(fonts.get(each, font), each) for each in distinct.tolist()])
    glyphs = np.pad(glyphs, ((0, 0), (spacing // 2, spacing - spacing // 2), (0, 0)))
    boxes = glyphs[index.reshape(characters.shape)]  # (lines, columns, height, width)
    return boxes.swapaxes(1, 2).reshape(len(boxes) * boxes.shape[2], -1)
