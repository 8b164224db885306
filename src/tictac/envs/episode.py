"""One game in progress and what an agent is shown of it. Both environments are thin shells around this."""

import numpy as np
from gymnasium import spaces
from PIL import Image

from tictac.agents.loading import SHIPPED
from tictac.agents.observation import planes
from tictac.core.errors import InputError
from tictac.core.tensor_file import read_arrays
from tictac.dataset.glyphs import Glyphs
from tictac.dataset.render import CLEAN, Heatmap, render, render_plain
from tictac.game.board import EMPTY, OPEN, TIE, outcomes, side_to_move, to_text
from tictac.game.game import Game
from tictac.game.layout import LINE_WIDTH, image_size

RENDER_MODES = ["ansi", "human", "rgb_array"]
PAPER_HEATMAP = Heatmap(tiles=[0, 0.01, 0.14, 0.35, 0.35, 0.14, 0.01, 0], lines=[0, 0.1, 0.4, 0.4, 0.1, 0])
_ZOOM = 10  # of a rendered frame


class Episode:
    def __init__(self, game: Game, observe: str, render_mode: str | None) -> None:
        require_one_of("observe", observe, ["planes", "image"])
        require_one_of("render_mode", render_mode, [None, *RENDER_MODES])
        self.game, self._as_image, self._render_mode = game, observe == "image", render_mode
        self._glyphs = _glyphs_for(game)
        self.start(np.random.default_rng())

    def start(self, rng: np.random.Generator) -> None:
        self.board, self.result, self._rng = np.zeros(self.game.cells, np.uint8), OPEN, rng
        self._draw()

    @property
    def mover(self) -> int:
        return int(side_to_move(self.board))

    def free_cells(self) -> np.ndarray:
        return self.board == EMPTY

    def play(self, cell: int) -> None:
        self.board[cell] = self.mover
        self.result = int(outcomes(self.game, self.board[None])[0])
        self._draw()

    def reward(self, side: int) -> int:
        return 0 if self.result in (OPEN, TIE) else 1 if self.result == side else -1

    def space(self) -> spaces.Box:
        if self._as_image:
            return spaces.Box(0, 255, (*image_size(self.game), 1), np.uint8)
        return spaces.Box(0, 1, (self.game.rows, self.game.cols, 2), np.int8)

    def shown_to(self, side: int) -> np.ndarray:
        return self._image.copy() if self._as_image else planes(self.game, self.board, side)

    def render(self) -> str | np.ndarray | None:
        if self._render_mode == "rgb_array":
            (picture,) = render_plain(self.game, self.board[None], self._glyphs)
            return np.kron(picture[:, :, None], np.ones((_ZOOM, _ZOOM, 3), np.uint8))
        text = "\n".join(to_text(self.board.reshape(self.game.rows, self.game.cols)))
        if self._render_mode == "human":
            print(text, end="\n\n")
        return text if self._render_mode == "ansi" else None

    def _draw(self) -> None:
        """Once a move, so that looking twice shows the same picture and changes no later one."""
        if self._as_image:
            seed = int(self._rng.integers(2**32))
            self._image = render(self.game, self.board[None], self._glyphs, PAPER_HEATMAP, CLEAN, seed)[0, :, :, None]


def require_one_of(name: str, value: object, allowed: list) -> None:
    if value not in allowed:
        raise InputError(f"{name} = {value!r}: should be one of {', '.join(map(repr, allowed))}")


def _glyphs_for(game: Game) -> Glyphs:
    """The data set's own, with the lines stretched to this board."""
    glyphs, (height, width) = Glyphs(**read_arrays(SHIPPED / "glyphs.safetensors", "glyphs")[0]), image_size(game)

    def stretched(pool: np.ndarray, size: tuple[int, int]) -> np.ndarray:
        return np.stack([np.asarray(Image.fromarray(line).resize(size, Image.Resampling.BOX)) for line in pool])

    return glyphs._replace(
        horizontal=stretched(glyphs.horizontal, (width, LINE_WIDTH)),
        vertical=stretched(glyphs.vertical, (LINE_WIDTH, height)),
    )
