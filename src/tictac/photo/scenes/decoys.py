"""Things that look like a board and are none."""

import math
from collections.abc import Callable
from itertools import product

import numpy as np

from tictac.photo.scenes import strokes
from tictac.photo.scenes.grids import Artist
from tictac.photo.scenes.randomness import SceneRandom


def _edges(rng: SceneRandom, count: int) -> list[float]:
    """Edges of `count` cells, one of which is the middle cell."""
    before = rng.randint(1, count - 2) if count > 2 else rng.randrange(count)
    return [index - before - 0.5 for index in range(count + 1)]


def _other_grid(artist: Artist) -> None:
    rng = artist.rng
    cols = rng.choice([1, 2, 2, 4, 4, 4, 5, 5, 6, 7, 8, 10])
    counts = [cols, cols if rng.chance(0.65) else rng.randint(2, 7)]
    rng.shuffle(counts)
    xs, ys = (_edges(rng, count) for count in counts)
    artist.grid(xs, ys, boxed=rng.chance(0.5))
    if rng.chance(0.75):
        artist.marks(xs, ys)


def _sudoku(artist: Artist) -> None:
    """Its blocks form a boxed 3x3 grid."""
    rng, canvas = artist.rng, artist.canvas
    edges = np.linspace(-1.5, 1.5, 10)
    paths = [np.array([[edge, -1.5], [edge, 1.5]]) for edge in edges]
    paths += [path[:, ::-1] for path in paths]
    width = rng.uniform(0.015, 0.05)
    canvas.draw(paths, artist.pen._replace(width=width * rng.uniform(0.25, 0.7)))
    canvas.draw(paths[:10:3] + paths[10::3], artist.pen._replace(width=width))
    for left, bottom in product(edges[:-1], edges[1:]):
        if rng.chance(0.35):
            canvas.write(rng, str(rng.randint(1, 9)), (left + 0.09, bottom - 0.07), 0.19, artist.pen.colour)


def _chequers(artist: Artist) -> None:
    count = artist.rng.randint(4, 9)
    xs, ys = _edges(artist.rng, count), _edges(artist.rng, count)
    for left, top in product(xs[:-1], ys[:-1]):
        if round(left + top) % 2:
            artist.canvas.fill(strokes.box(left, top, left + 1, top + 1), artist.pen.colour)


def _loose_marks(artist: Artist) -> None:
    reach = artist.rng.uniform(1.5, 3)
    for _ in range(artist.rng.randint(1, round(4 * reach**2))):
        artist.mark(artist.rng.choice("XO"), (artist.rng.within(reach), artist.rng.within(reach)))


def _rows_of_marks(artist: Artist) -> None:
    """A sheet of samples, with no lines between them."""
    xs, ys = (_edges(artist.rng, artist.rng.randint(4, 7)) for _ in range(2))
    artist.marks(xs, ys)


def _pieces(artist: Artist) -> None:
    """Solid X's and O's lying about. The heart of such an X has four corners, as a middle cell has."""
    rng, canvas = artist.rng, artist.canvas
    reach, turn = rng.uniform(1.1, 2.2), rng.choice([0, rng.within(math.pi)])
    bar = strokes.box(-reach, -0.5, reach, 0.5)
    for index in range(rng.randint(1, 5)):
        place = (0, 0) if index == 0 else strokes.turning(rng.within(math.pi))[0] * reach * rng.uniform(2, 3.5)
        if rng.chance(0.3):
            canvas.draw([place + 0.75 * reach * strokes.ring(rng, 0)[0]], artist.pen._replace(width=reach / 2.5))
        else:
            for angle in (turn, turn + math.pi / 2):
                canvas.fill(place + bar @ strokes.turning(angle), artist.pen.colour)
        turn = rng.within(math.pi)


def _boxes(artist: Artist) -> None:
    rng = artist.rng
    paths = [strokes.box(-0.5, -0.5, 0.5, 0.5)] if rng.chance(0.6) else []
    for _ in range(rng.randint(1, 4)):
        paths.append(strokes.box(*(rng.within(2) for _ in range(4))))
    artist.draw(paths, artist.pen)


def _stray_lines(artist: Artist) -> None:
    rng = artist.rng
    for _ in range(rng.randint(0, 6)):
        start, end = ((rng.within(2.5), rng.within(2.5)) for _ in range(2))
        artist.draw([strokes.line(rng, start, end, artist.waviness)], artist.pen)


DECOYS: list[Callable[[Artist], None]] = [
    *[_other_grid] * 8,
    *(_sudoku, _sudoku, _chequers, _loose_marks, _loose_marks, _rows_of_marks, _pieces, _boxes, _stray_lines),
]
