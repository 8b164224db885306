"""What the cells of a grid hold: a string each, which is blank, a mark, a number, or something else."""

import string
from typing import NamedTuple

import numpy as np

from tictac.photo.geometry import MIDDLE_CELL
from tictac.photo.numbering import NUMBERINGS
from tictac.photo.scenes.randomness import SceneRandom

OTHER = "?"
PLAINLY_NO_MARKS = "ABEFGHIJLMNPRSTUVWZabefghkmnprstuw"
LETTERS = PLAINLY_NO_MARKS + "CDKQYcdy"  # alone among drawn marks, these could be a hasty X or O
ICONS = "★☆♠♣♥♦▲△▼■☎☂☁✈✉✎✓♪♫♞♜♛⚑⚡←→↑↓%&=?$"


class Subject(NamedTuple):
    """What a painter drew. Places are in cells."""

    is_board: bool
    cells: str | None = None  # nine of `.`, O, X, a digit and OTHER; None if there are no such nine cells
    crossings: np.ndarray = MIDDLE_CELL
    neighbours: tuple[np.ndarray, ...] = ()  # the crossings of further boards
    outer: tuple[float, float] = (1, 1)  # the width and height of a corner cell, in middle cells


def random_marks(rng: SceneRandom, count: int = 9) -> str:
    """With no regard for the rules."""
    filled, share_of_x = rng.uniform(-0.05, 1.2), rng.choice([0.5] * 8 + [0, 1])
    return "".join("OX"[rng.chance(share_of_x)] if rng.chance(filled) else "." for _ in range(count))


def with_a_mark(rng: SceneRandom, cells: str) -> str:
    return cells if cells.strip(".") else "".join(rng.sample("X........", 9))


def numbered(rng: SceneRandom, cells: str) -> str:
    (numbers,) = rng.choices(NUMBERINGS, [6, 2, 1])
    return "".join(number if cell == "." else cell for cell, number in zip(cells, numbers, strict=True))


def foreign_labels(rng: SceneRandom) -> list[str]:
    """The nine cells of a sliding puzzle, a magic square, a word game or a menu."""
    kind = rng.choice(["puzzle"] * 3 + ["letters"] * 4 + ["digits", "numbers", "icons"])
    if kind == "puzzle":
        tiles = [*"12345678", rng.choice(["", "", "", "0"])]
        return tiles if rng.chance(0.25) else rng.sample(tiles, 9)
    if kind == "digits":
        return rng.sample("123456789", 9)
    pool = {"numbers": [str(number) for number in range(10, 130)], "letters": LETTERS, "icons": ICONS}[kind]
    labels = rng.choices(pool, k=9)
    for cell in rng.sample(range(9), rng.choice([0, 0, 1, 2, 4])):
        labels[cell] = rng.choice(["", "", "X", "O"] if kind == "letters" else [""])
    return labels


def cells_of(labels: list[str]) -> str:
    known = {"": ".", **{symbol: symbol for symbol in "XO" + string.digits}}
    return "".join(known.get(label, OTHER) for label in labels)
