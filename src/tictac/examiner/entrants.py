"""Examining agents that may be broken, many at a time."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np
from tqdm import tqdm

from tictac.agents.loading import NoSuchAgentError, load_player
from tictac.agents.player import Player
from tictac.agents.user_code.process import CodeOptions, stop_all_workers
from tictac.agents.user_code.submission import Submission
from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.core.processes import usable_cores
from tictac.examiner.assessment import Assessment, against, assess
from tictac.examiner.rating import Rating
from tictac.examiner.sampled_rating import Sampling
from tictac.game.board import empty_boards
from tictac.game.game import Game
from tictac.matches.runner import Contestant


@dataclass(frozen=True)
class Entrant:
    name: str
    assessment: Assessment | None = None  # None if it could not be rated
    problem: str | None = None  # why not, or else a failure that lost it games
    remarks: tuple[str, ...] = ()
    found: bool = True
    asked_tictac: bool = False  # its solver, or one of its agents

    @property
    def notes(self) -> str | None:
        """The problem and the remarks together."""
        return "; ".join(filter(None, (self.problem, *self.remarks))) or None

    @property
    def rating(self) -> Rating | None:
        return self.assessment.rating if self.assessment else None


def sampling_for(options: CodeOptions) -> Sampling:
    return Sampling(options.seed or 0, seconds=options.seconds or 2 * options.usual_limit)


def opponent_named(agent: str | None, game: Game | None, options: CodeOptions) -> Contestant | None:
    """It runs unconfined, and is called in our own style. A broken one is named before anything is rated."""
    if agent is None:
        return None
    load = partial(load_player, agent, game, CodeOptions(timeout=options.timeout, seed=options.seed))
    try:
        with closing(load()) as player:
            player.act(empty_boards(player.game), np.random.default_rng(0))
    except InputError as error:
        raise InputError(printable(f"--opponent {agent}: {error}")) from None
    return Contestant(printable(agent), load)


def examined(name: str, player: Player, sampling: Sampling, opponent: Contestant | None = None) -> Entrant:
    assessment, remarks = assess(player, sampling), []
    if opponent:
        with closing(opponent.load()) as theirs:
            if theirs.game != player.game:
                raise InputError(f"it plays {player.game}, and {opponent.name} plays {theirs.game}; give --board")
            assessment = assessment._replace(rating=against(assessment, theirs, opponent.name, sampling))
    if assessment.why_sampled:
        games = sum(seat.games or 0 for seat in assessment.rating.seats().values())
        remarks.append(f"sampled from {games:,} games, since {assessment.why_sampled}")
    if assessment.unreached_failure and not assessment.failure:
        remarks.append(f"in a position that its own games never reach, {assessment.unreached_failure}")
    if isinstance(player, Submission) and player.worker.remark:
        remarks.append(player.worker.remark)
    problem = printable(f"{assessment.failure}; it loses every game in which it fails") if assessment.failure else None
    asked_tictac = isinstance(player, Submission) and player.asked_tictac
    return Entrant(name, assessment, problem, tuple(map(printable, remarks)), asked_tictac=asked_tictac)


def enter(name: str, load: Callable[[], Player], sampling: Sampling, opponent: Contestant | None = None) -> Entrant:
    """Whatever is wrong with the agent becomes its `problem`."""
    try:
        with closing(load()) as player:
            return examined(printable(name), player, sampling, opponent)
    except InputError as error:
        problem = printable(str(error).split("\n\n")[0])
        return Entrant(printable(name), problem=problem, found=not isinstance(error, NoSuchAgentError))


def enter_all(
    loaders: Sequence[Contestant], sampling: Sampling, entered: list[Entrant], opponent: Contestant | None = None
) -> Iterator[Entrant]:
    """In their order, though a core each. `entered` gets each as soon as it is done, and so has them after a Ctrl-C."""
    pool, bar = ThreadPoolExecutor(usable_cores()), tqdm(desc="Rating", total=len(loaders), leave=False, disable=None)
    is_over = threading.Event()

    def work(name: str, load: Callable[[], Player]) -> Entrant:
        entrant = enter(name, load, sampling, opponent)
        if not is_over.is_set():
            entered.append(entrant)
            bar.update()
        return entrant

    try:
        for future in [pool.submit(work, loader.name, loader.load) for loader in loaders]:
            yield future.result()
    except BaseException:
        is_over.set()
        pool.shutdown(wait=False, cancel_futures=True)
        stop_all_workers()
        raise
    finally:
        bar.close()
        pool.shutdown()
