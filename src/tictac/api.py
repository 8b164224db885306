"""The public Python interface. These names stay as they are; every other module may change."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tictac.agents import loading
from tictac.agents.player import Player
from tictac.agents.remembered import remembered
from tictac.agents.user_code.function import AgentFunction
from tictac.core.errors import InputError
from tictac.examiner.explanation import Explanation, explain, open_board
from tictac.examiner.rating import Rating, SeatRating, examine, with_optimal_moves
from tictac.game.notation import parse_board, parse_size
from tictac.solver.judgement import Judgement, judge_board

if TYPE_CHECKING:
    from tictac.notebook import Images, Network

__all__ = [
    "Agent",
    "Explanation",
    "InputError",
    "Judgement",
    "Rating",
    "SeatRating",
    "judge",
    "load_images",
    "load_network",
    "load_player",
    "rate",
]


class Agent:
    """A loaded player. Calling it gives the cells that it picks among, like an agent of your own."""

    def __init__(self, player: Player) -> None:
        self._player = player

    def __call__(self, board: str, side: str) -> list[int]:
        return np.flatnonzero(self._player.choices(open_board(self._judge(board, side)))).tolist()

    def explain(self, board: str, side: str | None = None) -> Explanation:
        """Its value for each empty cell, beside perfect play's. `side` is to move, where the marks leave that open."""
        return explain(self._player, self._judge(board, side))

    def _judge(self, board: str, side: str | None) -> Judgement:
        game = self._player.game
        judgement = judge_board(parse_board(board, game), _side("X" if side is None else side), game)
        if side is not None and judgement.to_move != side.upper():
            raise InputError(f"{judgement.board}: {judgement.problem or f'it is not the turn of {side}'}")
        return judgement


def judge(
    board: str | Iterable[Any], *, first: str = "X", shape: str = "3x3x3", digits: str | None = None
) -> Judgement:
    """Who wins a board, as text or as lists, under perfect play.

    `first` says who began where the marks do not, and `digits` what numbers stand for: ".XO" for 0, 1
    and 2, or pairs such as "-1=.,0=O,1=X".
    """
    size = parse_size(shape)
    return judge_board(parse_board(board, size, digits), _side(first), size)


def load_images(part: str | Path = "train", *, project: str | Path = ".") -> "Images":
    """The images of `train`, `validation`, `test` or `all`, as a torch `Dataset` of (image, label).

    `project` is a checkout, or a folder that holds images.safetensors and split.csv. `part` may be a file of images.
    """
    from tictac import notebook  # torch takes seconds to import

    return notebook.load_images(part, Path(project).expanduser())


def load_network(network: str | Path, *, project: str | Path = ".") -> "Network":
    """A trained network by its name in the accuracy table, or by path. Call it on an array of images."""
    from tictac import notebook

    return notebook.load_network(network, Path(project).expanduser())


def load_player(agent: str | Path | AgentFunction, *, shape: str | None = None) -> Agent:
    """A shipped agent by name, a table, model or FILE.py[:FUNCTION] by path, or a function. `shape` is like "4x4x3"."""
    return Agent(loading.as_player(agent, parse_size(shape) if shape else None))


def rate(agent: str | Path | AgentFunction, *, shape: str | None = None) -> Rating:
    """Exact results of anything that `load_player` takes or gives.

    A function `(board, side)` returns a cell, the cells to pick among, or a probability per cell. It is asked about
    each position more than once, and refused if its answers differ.
    """
    player = remembered(load_player(agent, shape=shape)._player)
    return with_optimal_moves(examine(player), player)


def _side(name: str) -> str:
    if name.upper() not in ("X", "O"):
        raise InputError(f"{name!r} is not a side; use X or O")
    return name.upper()
