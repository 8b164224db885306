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
from tictac.core.clock import checked_seconds
from tictac.core.errors import InputError, naming_what_to_install
from tictac.core.paths import exists
from tictac.core.text_files import read_text
from tictac.examiner.assessment import against, assess
from tictac.examiner.explanation import Explanation, explain
from tictac.examiner.game_review import Review, review_record
from tictac.examiner.learning_curve import draw_learning_curve
from tictac.examiner.lineup import in_this_process
from tictac.examiner.rating import Rating, SeatRating
from tictac.examiner.sampled_rating import Sampling
from tictac.examiner.tournament import Schedule, Tournament, hold_tournament
from tictac.game.game import Game
from tictac.game.notation import parse_board, parse_size
from tictac.game.records import parse_game_record, parse_position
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
    "Review",
    "SeatRating",
    "Tournament",
    "judge",
    "load_images",
    "load_network",
    "load_player",
    "rate",
    "review",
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
    """Who wins a board, as text or as lists, or the end of a list of moves, under perfect play.

    `first` says who began where the marks do not, and `digits` what numbers stand for: ".XO" for 0, 1
    and 2, or pairs such as "-1=.,0=O,1=X". Beyond 16 cells a search gets `seconds`, and may leave the verdict None.
    """
    size = parse_size(shape)
    text = parse_position(board, size, digits)[1] if isinstance(board, str) else parse_board(board, size, digits)
    return judge_board(text, _side(first), size, timed_solver(size, seconds))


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
    return Agent(loading.as_player(agent, *_game_and_options(shape, style, batch, returns_values, image_size)))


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
    player = load_player(agent, shape=shape, **options)._player
    sampling = Sampling(seed, games, seconds=checked_seconds(seconds))
    own = assess(player, sampling)
    if own.unreached_failure:
        raise AgentError(own.unreached_failure)
    if opponent is None:
        return own.rating
    return against(own, loading.as_player(opponent, player.game), _name_of(opponent), sampling)


@naming_what_to_install()
def tournament(
    agents: Mapping[str, AnyAgent] | Iterable[AnyAgent],
    *,
    seed: int = 0,
    games: int | None = None,
    move_time: float | None = None,
    openings: str | Path | None = None,
    save: str | Path | None = None,
    **options: Any,
) -> Tournament:
    """Every agent against every other, from both seats. A mapping gives them their names.

    Where the results cannot be exact, or `games` or `openings` ask for it, each pair plays real games. The next four
    options are those of `tictac tournament`, and any further ones those of `load_player`.
    """
    named = list(agents.items()) if isinstance(agents, Mapping) else [(_name_of(each), each) for each in agents]
    game, written = _game_and_options(**options)
    timed = written._replace(
        seed=seed, move_time=None if move_time is None else checked_seconds(move_time, "move_time")
    )
    players = {name: loading.as_player(agent, game, timed) for name, agent in named}
    if not 2 <= len(players) == len(named) or len({player.game for player in players.values()}) > 1:
        raise InputError("a tournament needs at least two agents, with different names and for one board")
    game = next(iter(players.values())).game
    schedule = Schedule(games, Path(openings) if openings else None, Path(save) if save else None)
    contestants = [in_this_process(name, agent, game, timed) for name, agent in named]
    assessments = {
        name: assess(player, Sampling(seed)) for name, player in players.items() if schedule.may_be_exact(game)
    }
    results = hold_tournament(contestants, assessments, game, schedule.openings_for(game, seed), timed, schedule.save)
    return Tournament(results.pairs(), results.standings())


def review(game: str | Path | Iterable[int | str], *, shape: str | None = None, seconds: float = SECONDS) -> Review:
    """The move at which a game was lost, and a better one. `game` is its moves, as text or a list, or a file of it."""
    if isinstance(game, Path) or (isinstance(game, str) and game and exists(game)):
        text = read_text(Path(game))
    else:
        text = game if isinstance(game, str) else " ".join(map(str, game))
    return review_record(parse_game_record(text, parse_size(shape) if shape else None), checked_seconds(seconds))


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


def _game_and_options(
    shape: str | None = None,
    style: str = "tictac",
    batch: bool = False,
    returns_values: bool = False,
    image_size: int | None = None,
) -> tuple[Game | None, CodeOptions]:
    if style not in STYLES:
        raise InputError(f"style = {style!r}: should be one of {', '.join(STYLES)}")
    return parse_size(shape) if shape else None, CodeOptions(Convention(style, None, batch, returns_values, image_size))


def _name_of(agent: AnyAgent) -> str:
    return getattr(agent, "__name__", str(agent))


def _side(name: str) -> str:
    if name.upper() not in ("X", "O"):
        raise InputError(f"{name!r} is not a side; use X or O")
    return name.upper()
