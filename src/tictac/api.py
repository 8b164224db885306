"""The public Python interface. These names stay as they are; every other module may change."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tictac.agents import loading
from tictac.agents.player import Player
from tictac.agents.user_code.answers import AgentError
from tictac.agents.user_code.calling import AgentFunction
from tictac.agents.user_code.convention import STYLES, Convention
from tictac.agents.user_code.process import CodeOptions
from tictac.core.errors import InputError, naming_what_to_install
from tictac.examiner.assessment import against, assess
from tictac.examiner.explanation import Explanation, explain
from tictac.examiner.learning_curve import draw_learning_curve
from tictac.examiner.rating import Rating, SeatRating
from tictac.examiner.sampled_rating import Sampling
from tictac.examiner.tournament import Tournament, hold_tournament
from tictac.game.notation import parse_board, parse_size
from tictac.solver.judgement import SECONDS, Judgement, judge_board, open_position, timed_solver

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from tictac.notebook import Images, Network

__all__ = [
    "Agent",
    "Explanation",
    "InputError",
    "Judgement",
    "LearningCurve",
    "Rating",
    "SeatRating",
    "Tournament",
    "judge",
    "load_images",
    "load_network",
    "load_player",
    "rate",
    "tournament",
]


AnyAgent = str | Path | AgentFunction


class Agent:
    """A loaded player. Calling it gives the cells that it picks among, like an agent of your own."""

    def __init__(self, player: Player) -> None:
        self._player = player

    def __call__(self, board: str, side: str) -> list[int]:
        text, first = self._read(board, side)
        return np.flatnonzero(self._player.choices(open_position(text, first, self._player.game))).tolist()

    def choose(self, boards: Iterable[str]) -> list[list[int]]:
        """For each board, the cells that it picks among. This is far quicker than a call for each."""
        game = self._player.game
        batch = [open_position(parse_board(board, game), "X", game) for board in boards]
        if not batch:
            return []
        return [np.flatnonzero(row).tolist() for row in self._player.choices(np.concatenate(batch))]

    def explain(self, board: str, side: str | None = None) -> Explanation:
        """Its value for each empty cell, beside perfect play's. `side` is to move, where the marks leave that open."""
        return explain(self._player, *self._read(board, side))

    def _read(self, board: str, side: str | None) -> tuple[str, str]:
        """The board as text, and who began if the marks leave that open."""
        text, mover = parse_board(board, self._player.game), _side("X" if side is None else side)
        if side is not None and text.count(mover) == text.count("O" if mover == "X" else "X") + 1:
            raise InputError(f"{text}: it is not the turn of {side}")
        return text, mover


def judge(
    board: str | Iterable[Any],
    *,
    first: str = "X",
    shape: str = "3x3x3",
    digits: str | None = None,
    seconds: float = SECONDS,
) -> Judgement:
    """Who wins a board, as text or as lists, under perfect play.

    `first` says who began where the marks do not, and `digits` what numbers stand for: ".XO" for 0, 1
    and 2, or pairs such as "-1=.,0=O,1=X". Beyond 16 cells a search gets `seconds`, and may leave the verdict None.
    """
    size = parse_size(shape)
    return judge_board(parse_board(board, size, digits), _side(first), size, timed_solver(size, seconds))


@naming_what_to_install()
def load_images(part: str | Path = "train", *, project: str | Path = ".") -> "Images":
    """The images of `train`, `validation`, `test` or `all`, as a torch `Dataset` of (image, label).

    `project` is a checkout, or a folder that holds images.safetensors and split.csv. `part` may be a file of images.
    """
    from tictac import notebook  # torch takes seconds to import

    return notebook.load_images(part, Path(project).expanduser())


@naming_what_to_install()
def load_network(network: str | Path, *, project: str | Path = ".") -> "Network":
    """A trained network by its name in the accuracy table, or by path. Call it on an array of images."""
    from tictac import notebook

    return notebook.load_network(network, Path(project).expanduser())


@naming_what_to_install()
def load_player(
    agent: AnyAgent,
    *,
    shape: str | None = None,
    style: str = "tictac",
    batch: bool = False,
    returns_values: bool = False,
    image_size: int | None = None,
) -> Agent:
    """A shipped agent by name, a table, model or FILE.py[:FUNCTION] by path, or a function. `shape` is like "4x4x3".

    The other options say how a function is written: for the `style` of "cs50" or "kaggle", to answer a whole `batch` of
    boards, to return action values, or to observe images of that size.
    """
    if style not in STYLES:
        raise InputError(f"style = {style!r}: should be one of {', '.join(STYLES)}")
    options = CodeOptions(Convention(style, None, batch, returns_values, image_size))
    return Agent(loading.as_player(agent, parse_size(shape) if shape else None, options))


@naming_what_to_install()
def rate(
    agent: AnyAgent,
    *,
    shape: str | None = None,
    opponent: AnyAgent | None = None,
    games: int | None = None,
    seed: int = 0,
    seconds: float = 20,
    **options: Any,
) -> Rating:
    """The results of anything that `load_player` takes or gives, which also gets the further `options`.

    They are exact, unless the agent picks at random by itself or `games` asks for a sample of so many from each seat.
    The chances are against random play, or against `opponent`. Beyond 16 cells they are samples too, unless all its
    games can be followed within `seconds`.
    """
    if games is not None and games < 1:
        raise InputError(f"games = {games}: should be at least 1")
    player, sampling = load_player(agent, shape=shape, **options)._player, Sampling(seed, games, seconds=seconds)
    own = assess(player, sampling)
    if own.unreached_failure:
        raise AgentError(own.unreached_failure)
    if opponent is None:
        return own.rating
    return against(own, assess(loading.as_player(opponent, player.game), Sampling(seed, brief=True)), sampling)


@naming_what_to_install()
def tournament(agents: Mapping[str, AnyAgent] | Iterable[AnyAgent], *, seed: int = 0, **options: Any) -> Tournament:
    """Every agent against every other, from both seats. A mapping gives them their names."""
    named = (
        agents.items()
        if isinstance(agents, Mapping)
        else [(getattr(each, "__name__", str(each)), each) for each in agents]
    )
    players = {name: load_player(agent, **options)._player for name, agent in named}
    if not 2 <= len(players) == len(named) or len({player.game for player in players.values()}) > 1:
        raise InputError("a tournament needs at least two agents, with different names and for one board")
    return hold_tournament(
        {name: assess(player, Sampling(seed, brief=True)) for name, player in players.items()}, Sampling(seed)
    )


class LearningCurve:
    """Ratings of an agent as it learns."""

    def __init__(self, name: str = "yours") -> None:
        self.name, self.points = name, list[tuple[int, Rating]]()

    def record(self, games: int, agent: AnyAgent, **options: Any) -> Rating:
        """Rate it as it is after so many games of training. The `options` are those of `rate`."""
        rating = rate(agent, **options)
        self.points.append((games, rating))
        return rating

    @naming_what_to_install()
    def plot(self) -> "Figure":
        """Its wins against random play, over the shipped learners' on 3×3, and the ways to beat it."""
        return draw_learning_curve(self.points, self.name)


def _side(name: str) -> str:
    if name.upper() not in ("X", "O"):
        raise InputError(f"{name!r} is not a side; use X or O")
    return name.upper()
