"""Examining agents that may be broken, many at a time."""

import sys
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from tictac.agents.loading import NoSuchAgentError, code_file, is_an_agent, load_player
from tictac.agents.player import Player
from tictac.agents.user_code.process import CodeOptions, stop_all_workers
from tictac.agents.user_code.submission import Submission
from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.core.paths import visible_entries
from tictac.core.processes import usable_cores
from tictac.examiner.assessment import Assessment, assess
from tictac.examiner.copies import Sharing, has_its_own_folder, is_clutter, sandboxed, source_beside_others, with_shared
from tictac.examiner.rating import Rating
from tictac.examiner.sampled_rating import Sampling
from tictac.game.game import CLASSIC, Game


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
    return Sampling(
        options.seed or 0, seconds=options.seconds or 2 * (options.timeout or options.convention.usual_timeout)
    )


def examined(name: str, player: Player, sampling: Sampling) -> Entrant:
    assessment, remarks = assess(player, sampling), []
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


def enter(name: str, load: Callable[[], Player], sampling: Sampling, plays_on: bool = False) -> Entrant:
    """Whatever is wrong with the agent becomes its `problem`. A sampled one keeps its process if it `plays_on`."""
    try:
        with ExitStack() as cleanup:
            entrant = examined(printable(name), cleanup.enter_context(closing(load())), sampling)
            if plays_on and entrant.assessment and not entrant.assessment.is_exact:
                cleanup.pop_all()
            return entrant
    except InputError as error:
        problem = printable(str(error).split("\n\n")[0])
        return Entrant(printable(name), problem=problem, found=not isinstance(error, NoSuchAgentError))


def enter_all(
    loaders: Sequence[tuple[str, Callable[[], Player]]],
    sampling: Sampling,
    entered: list[Entrant],
    plays_on: bool = False,
) -> Iterator[Entrant]:
    """In their order, though a core each. `entered` gets each as soon as it is done, and so has them after a Ctrl-C."""
    pool, bar = ThreadPoolExecutor(usable_cores()), tqdm(desc="Rating", total=len(loaders), leave=False, disable=None)
    is_over = threading.Event()

    def work(name: str, load: Callable[[], Player]) -> Entrant:
        entrant = enter(name, load, sampling, plays_on)
        if not is_over.is_set():
            entered.append(entrant)
            bar.update()
        return entrant

    try:
        for future in [pool.submit(work, *loader) for loader in loaders]:
            yield future.result()
    except BaseException:
        is_over.set()
        pool.shutdown(wait=False, cancel_futures=True)
        stop_all_workers()
        raise
    finally:
        bar.close()
        pool.shutdown()


@contextmanager
def loaders_for(
    agents: Sequence[str], game: Game | None, options: CodeOptions, sharing: Sharing, spare: Path | None = None
) -> Iterator[list[tuple[str, Callable[[], Player]]]]:
    """If several are files of code, each is copied and runs in a sandbox. `spare` is a file that no copy may hold."""
    named = {agent: code_file(agent, options) for agent in agents}
    files = {agent: file for agent, file in named.items() if file and is_an_agent(agent)}
    with TemporaryDirectory(prefix="tictac-", ignore_cleanup_errors=True) as scratch:
        loaders: dict[str, Callable[[], Player]] = {
            agent: partial(load_player, agent, game, options) for agent in agents
        }
        paths = {file.path.resolve() for file in files.values()}
        if len(paths) > 1 or sharing.shared:
            sharing.require_possible()
            _name_what_is_withheld(paths, sharing)
            for number, (agent, file) in enumerate(files.items()):
                source, _ = with_shared(source_beside_others(file.path.resolve(), paths, spare), sharing.shared)
                loaders[agent] = sandboxed(source, Path(scratch, str(number)), game or CLASSIC, file.options)
        try:
            yield [(agent, loaders[agent]) for agent in agents]
        finally:
            stop_all_workers(Path(scratch))


def _name_what_is_withheld(agents: Collection[Path], sharing: Sharing) -> None:
    folders = sorted({agent.parent for agent in agents if not has_its_own_folder(agent, agents)})
    given = {*agents, *map(Path.resolve, sharing.shared)}
    others = [each.name for folder in folders for each in visible_entries(folder) if each not in given]
    withheld = [name for name in others if not is_clutter(name)]
    if withheld:
        some = ", ".join(withheld[:3]) + (" and others" if len(withheld) > 3 else "")
        print(
            printable(f"note: the files share a folder, so none gets {some}; --shared gives a file to all of them"),
            file=sys.stderr,
        )
