"""The agents that the page offers. A request picks one of these by name, and can name nothing else."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from queue import Empty, SimpleQueue

from tictac.agents.alphazero import AlphaZeroPlayer
from tictac.agents.ladder import LADDER
from tictac.agents.loading import ENGINE, NAMES, load_player
from tictac.agents.player import Player
from tictac.agents.user_code.process import CodeOptions, stop_all_workers
from tictac.agents.user_code.submission import Submission
from tictac.app.web.queues import WorkQueue
from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.core.processes import usable_cores
from tictac.examiner.copies import Sharing
from tictac.examiner.grading.leaders import leaders_of
from tictac.examiner.lineup import graded_classes, loaders_for, scratch_for_sandboxes
from tictac.game.game import CLASSIC, Game

GOMOKU = Game.on_grid(15, 15, 5)
GAMES = (CLASSIC, Game.on_grid(4, 4, 4), Game.on_grid(6, 6, 4), GOMOKU)
MOST_MOVES, MOST_MOVES_OF_A_GUEST = 200, 50  # that may wait
HAS_TORCH = find_spec("torch") is not None  # the light install lacks it
_PROCESSES, _IDLE_PROCESSES = 8, 2  # of each guest
_PATIENCE = 20  # seconds
# Simulations on gomoku while other moves are asked for: a few full searches a second take a whole core.
SHORT_SEARCH = 100

_ON_ANY_BOARD = ("alphazero", "alphazero-policy", "random", *LADDER)
_NEED_TORCH = ("dqn", "generalist", "vision")
_ABOUT = {
    "unbeatable": "Taught by self-play. It never loses, and sets the traps that random play falls into most.",
    "perfect": "Searches the whole game, and takes the quickest win or the slowest loss.",
    "dqn": "A network that learned the value of each move from games against itself.",
    "generalist": "A network that learned from other games, and never saw tic-tac-toe.",
    "alphazero": "A network that learned by self-play, with its tree search.",
    "alphazero-policy": "The network of alphazero alone, with no search.",
    "vision": "A small network that sees only pictures of the board. It has trained on every position.",
    "selfplay": "Taught by self-play to make a perfect move in every position.",
    "qlearn": "Q-learning, from ten million games against random play.",
    "td": "Temporal differences, from 400,000 games against random play. It can be beaten.",
    "minimax": "Searches the whole game, and takes any move that keeps the result, even a slower win.",
    "random": "Takes any empty cell.",
    **{
        name: f"Rung {rung} of the ladder that agents on large boards are rated by."
        for rung, name in enumerate(LADDER, 1)
    },
}


@dataclass(frozen=True)
class Opponent:
    about: str
    games: tuple[Game, ...]
    borrow: Callable[[Game], AbstractContextManager[Player]]  # for one move
    queue: WorkQueue
    seconds: float = _PATIENCE  # that the page waits for a move


class _Copies:
    """A guest is an agent that the server's user brings. A copy of it answers one question at a time."""

    def __init__(self, first: Player, load: Callable[[], Player]) -> None:
        self._load, self._idle = load, SimpleQueue[Player]()
        self._idle.put(first)

    @contextmanager
    def borrow(self, _: Game) -> Iterator[Player]:
        """One that fails is closed, so that no other game meets it."""
        player = None
        with suppress(Empty):
            player = self._idle.get_nowait()
        if isinstance(player, Submission) and not player.worker.stop.alive:  # it was given up just as it answered
            player = None
        with ExitStack() as cleanup:
            player = cleanup.enter_context(closing(player or self._load()))
            yield player
            if self._idle.qsize() < _IDLE_PROCESSES:
                cleanup.pop_all()
                self._idle.put(player)


def our_opponents(further_game: Game = CLASSIC) -> dict[str, Opponent]:
    def borrow(name: str, game: Game) -> AbstractContextManager[Player]:
        player = load_player(name, game)
        if len(queue) > 1 and game == GOMOKU and isinstance(player, AlphaZeroPlayer):
            player = replace(player, simulations=min(player.simulations, SHORT_SEARCH))
        return nullcontext(player)

    def games_of(name: str) -> tuple[Game, ...]:
        if name not in _ON_ANY_BOARD:
            return (CLASSIC,)
        games = tuple(dict.fromkeys([*GAMES, further_game]))
        return tuple(game for game in games if not game.fits_a_table) if name in LADDER else games

    queue = WorkQueue("moves", usable_cores(), MOST_MOVES)
    return {
        name: Opponent(
            about,
            games_of(name),
            partial(borrow, name),
            queue,
            _PATIENCE * (3 if name.startswith("alphazero") else 1),  # numba compiles its very first move
        )
        for name, about in _ABOUT.items()
        if HAS_TORCH or name not in _NEED_TORCH
    }


@contextmanager
def guests(
    agents: Sequence[str], game: Game | None, options: CodeOptions, *, leaders: int, sharing: Sharing
) -> Iterator[dict[str, Opponent]]:
    """Each of `agents` is an agent or a folder of grades. All are loaded now, so that a broken one is named at once."""
    graded = graded_classes(agents)
    if graded:
        sharing.require_possible()
    # One of ours is on offer anyway, unless it is to play another board.
    on_offer = NAMES if game in (None, CLASSIC) else _ON_ANY_BOARD
    others = [each for each in dict.fromkeys(agents) if each not in graded and each not in on_offer]
    found: dict[str, Opponent] = {}

    def add(name: str, about: str, load: Callable[[], Player]) -> None:
        label, number = name, 1
        while label in found or label in NAMES:
            number = number + 1
            label = f"{name} ({number})"
        found[label] = _guest(label, about, load)

    with scratch_for_sandboxes() as scratch, ExitStack() as cleanup:
        contestants = cleanup.enter_context(loaders_for(others, game, options, sharing))
        cleanup.callback(stop_all_workers)
        for agent, contestant in zip(others, contestants, strict=True):
            add(short_name(agent, others), "An agent that was named when this server was started.", contestant.load)
        for number, (folder, grading) in enumerate(graded.items()):
            for leader in leaders_of(Path(folder), grading, leaders, scratch / str(number)):
                add(leader.name, f"A student's agent, of rank {leader.rank} in its class.", leader.load)
        yield found


def short_name(agent: str, agents: Sequence[str]) -> str:
    """The file's name, with its folder's if that tells it from another. The page shows no more of a path."""
    if agent.lower().startswith(ENGINE):
        return printable(" ".join(Path(word).name for word in agent[len(ENGINE) :].split()))
    path = Path(agent)
    is_shared = sum(Path(other).name == path.name for other in agents) > 1
    return printable(f"{path.resolve().parent.name}/{path.name}" if is_shared else path.name)


def _guest(name: str, about: str, load: Callable[[], Player]) -> Opponent:
    try:
        player = load()
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if not player.game.in_a_row:
        raise InputError(f"{name} plays {player.game}, and the page shows only flat grids")
    seconds = _PATIENCE + (player.worker.timeout if isinstance(player, Submission) else 0)
    queue = WorkQueue(f"moves of {name}", _PROCESSES, MOST_MOVES_OF_A_GUEST)
    return Opponent(about, (player.game,), _Copies(player, load).borrow, queue, seconds)
