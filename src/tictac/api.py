"""The public Python interface. These names stay as they are; every other module may change."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tictac.agents.player import Player
from tictac.agents.rating import Policy, Rating, SeatRating, rate_policy
from tictac.core.errors import InputError
from tictac.game.board import CLASSIC
from tictac.game.judgement import Judgement, judge_board, x_first
from tictac.game.notation import parse_board
from tictac.game.solver import solved
from tictac.players import loading
from tictac.players.function import AgentFunction, FunctionPlayer

if TYPE_CHECKING:
    from tictac.notebook import Images, Network

__all__ = [
    "Agent",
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
        if self._player.shape != CLASSIC:
            raise InputError(f"boards as text are 3×3, and this agent plays {self._player.shape}")
        judgement = judge(board, first=side)
        if judgement.to_move != side.upper() or judgement.first is None:
            raise InputError(f"{judgement.board}: {judgement.problem or f'it is not the turn of {side}'}")
        return np.flatnonzero(self._player.choices(x_first(judgement.board, judgement.first))).tolist()


def judge(board: str, *, first: str = "X") -> Judgement:
    """Who wins a 3x3 board under perfect play. `first` says who began where the marks do not."""
    if first.upper() not in ("X", "O"):
        raise InputError(f"{first!r} is not a side; use X or O")
    return judge_board(parse_board(board), first.upper())


def load_images(part: str = "train", *, project: str | Path = ".") -> "Images":
    """The images of `train`, `validation`, `test` or `all`, as a torch `Dataset` of (image, label)."""
    from tictac import notebook  # torch takes seconds to import

    return notebook.load_images(part, Path(project).expanduser())


def load_network(network: str | Path, *, project: str | Path = ".") -> "Network":
    """A trained network by its name in the accuracy table, or by path. Call it on an array of images."""
    from tictac import notebook

    return notebook.load_network(network, Path(project).expanduser())


def load_player(agent: str | Path) -> Agent:
    """A shipped agent by name, or a table or model by path."""
    return Agent(loading.load_player(agent))


def rate(agent: str | Path | AgentFunction) -> Rating:
    """Exact results of a name, a path, a loaded agent or a function `(board, side) -> cells`.

    A function is asked once per position. To move at random, return all the cells to pick among.
    """
    if isinstance(agent, str | Path):
        agent = load_player(agent)
    player = agent._player if isinstance(agent, Agent) else FunctionPlayer(CLASSIC, agent)
    positions, labels = solved(player.shape)
    return rate_policy(Policy.of(player, positions), labels)
