"""The renderer, beside a loop that draws one image at a time."""

import numpy as np

from benchmarks.default_data import EXAMPLES, GLYPHS, HEATMAP
from benchmarks.record import record
from benchmarks.timing import compare, seconds
from tictac.dataset.render import CLEAN, offsets, render
from tictac.game.board import X
from tictac.game.game import CLASSIC


def draw_one(board: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    canvas = np.full((36, 36), 255, np.uint8)

    def shift(weights: list[float]) -> int:
        return rng.choice(offsets(weights), p=np.divide(weights, sum(weights)))

    def stamp(pool: np.ndarray, top: int, left: int) -> None:
        glyph = pool[rng.integers(len(pool))]
        place = canvas[4 + top :, 4 + left :][: glyph.shape[0], : glyph.shape[1]]
        np.minimum(place, glyph, out=place)

    for start in (9, 19):
        stamp(GLYPHS.horizontal, start + shift(HEATMAP.lines), 0)
        stamp(GLYPHS.vertical, 0, start + shift(HEATMAP.lines))
    for cell in np.flatnonzero(board):
        top, left = (2 + 10 * index + shift(HEATMAP.tiles) for index in divmod(cell, 3))
        stamp(GLYPHS.x if board[cell] == X else GLYPHS.o, top, left)
    return canvas[4:-4, 4:-4]


if __name__ == "__main__":
    boards, rng = EXAMPLES.boards, np.random.default_rng(0)
    rates = {
        "one image at a time": len(boards) / seconds(lambda: [draw_one(board, rng) for board in boards], 1),
        "tictac": len(boards) / seconds(lambda: render(CLASSIC, boards, GLYPHS, HEATMAP, CLEAN, seed=0)),
    }
    record("render", compare(f"Rendering {len(boards):,} images", "images", rates))
