"""One game in progress and what an agent is shown of it. The one-at-a-time environments are shells around this.

On a single board a call into numpy costs more than the rule itself. So the rules here are Python's own integers, with
a bit per cell, and the arrays are only kept up to date. A test plays it beside PettingZoo's tic-tac-toe.
"""

import operator
from functools import cache

import numpy as np
from gymnasium import spaces

from tictac.agents.board_images import BoardImages
from tictac.agents.player import Player
from tictac.agents.user_code.function import AskedPlayer
from tictac.core.errors import InputError
from tictac.game.board import OPEN, SYMBOLS, TIE, O, X, from_text, to_text
from tictac.game.game import Game

RENDER_MODES = ["ansi", "human", "rgb_array"]
_ZOOM = 10  # of a rendered frame
_MARK_OF_LETTER = np.array([max(0, SYMBOLS.find(chr(code))) for code in range(128)], np.uint8)


class View:
    """What the options `observe`, `image_size` and `render_mode` ask for."""

    def __init__(self, game: Game, observe: str, image_size: int | None, render_mode: str | None) -> None:
        require_one_of("observe", observe, ["planes", "image"])
        require_one_of("render_mode", render_mode, [None, *RENDER_MODES])
        if image_size is not None and observe != "image":
            raise InputError('image_size needs observe="image"')
        self.game, self.as_image, self._render_mode = game, observe == "image", render_mode
        self.images = BoardImages(game.rows, game.cols, image_size)

    def space(self) -> spaces.Box:
        if self.as_image:
            return spaces.Box(0, 255, self.images.shape, np.uint8)
        return spaces.Box(0, 1, (self.game.rows, self.game.cols, 2), np.int8)

    def render(self, board: np.ndarray) -> str | np.ndarray | None:
        if self._render_mode == "rgb_array":
            return np.kron(self.images.draw_plainly(board[None])[0, :, :, None], np.ones((_ZOOM, _ZOOM, 3), np.uint8))
        text = "\n".join(to_text(board.reshape(self.game.rows, self.game.cols)))
        if self._render_mode == "human":
            print(text, end="\n\n")
        return text if self._render_mode == "ansi" else None


class Episode:
    def __init__(self, view: View) -> None:
        self.view, self.game, self._lines_through = view, view.game, _lines_through(view.game)
        self.start(np.random.default_rng())

    def start(self, rng: np.random.Generator) -> None:
        game = self.game
        self.mover, self.result, self._rng, self._bits = X, OPEN, rng, {X: 0, O: 0}
        self.text, self.free, self.mask = "." * game.cells, list(range(game.cells)), np.ones(game.cells, np.int8)
        self._planes = {side: np.zeros((game.rows, game.cols, 2), np.int8) for side in (X, O)}  # own marks first
        self._image: np.ndarray | None = None

    def play(self, cell: int) -> None:
        mover, other, (row, col) = self.mover, X + O - self.mover, divmod(cell, self.game.cols)
        self._planes[mover][row, col, 0] = self._planes[other][row, col, 1] = 1
        self.mask[cell], self.mover = 0, other
        self.text = self.text[:cell] + SYMBOLS[mover] + self.text[cell + 1 :]
        self.free.remove(cell)
        owned = self._bits[mover] = self._bits[mover] | 1 << cell
        self.result = OPEN if self.free else TIE
        for line in self._lines_through[cell]:
            if owned & line == line:
                self.result = mover
        self._image = None

    def reward(self, side: int) -> int:
        return 0 if self.result in (OPEN, TIE) else 1 if self.result == side else -1

    def shown_to(self, side: int) -> np.ndarray:
        if not self.view.as_image:
            return self._planes[side].copy()
        if self._image is None:  # once a move, so that looking twice shows the same picture
            board = _MARK_OF_LETTER[np.frombuffer(self.text.encode(), np.uint8)]
            self._image = self.view.images.draw(board[None], self._rng)[0]
        return self._image.copy()

    def render(self) -> str | np.ndarray | None:
        return self.view.render(from_text(self.text)[0])


@cache
def _lines_through(game: Game) -> list[list[int]]:
    """For each cell, its lines, with a bit per cell."""
    return [[sum(1 << cell for cell in game.lines[line]) for line in lines] for lines in game.lines_through]


def opponents_weights(opponent: Player, boards: np.ndarray) -> np.ndarray:
    """A user's function is asked once, since it may pick at random by itself."""
    return opponent.weights_once(boards) if isinstance(opponent, AskedPlayer) else opponent.weights(boards)


def require_one_of(name: str, value: object, allowed: list) -> None:
    if value not in allowed:
        raise InputError(f"{name} = {value!r}: should be one of {', '.join(map(repr, allowed))}")


def cell_in(action: object, game: Game) -> int | None:
    """None if the action is no cell of the board."""
    try:
        cell = operator.index(action)  # type: ignore[arg-type]
    except TypeError:
        return None
    return cell if 0 <= cell < game.cells else None
