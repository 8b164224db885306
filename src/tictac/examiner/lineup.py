"""From the agents that a command names to a way to load each. If several are code, each gets a sandbox."""

import hashlib
import secrets
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tictac.agents.loading import NAMES, as_player, code_file, is_an_agent, load_player
from tictac.agents.user_code.calling import AgentFunction
from tictac.agents.user_code.process import AgentFile, CodeOptions, stop_all_workers
from tictac.core.code_hash import code_hash
from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.core.paths import SHIPPED, exists, find_project, visible_entries
from tictac.examiner.copies import (
    Sharing,
    Source,
    files_named_in,
    has_its_own_folder,
    is_clutter,
    sandboxed,
    source_beside_others,
    source_of_command,
    with_shared,
)
from tictac.examiner.grading.agent_files import is_code
from tictac.examiner.grading.leaders import RECORD, Grading, leaders_of, read_record
from tictac.game.game import Game
from tictac.matches.runner import Contestant


def graded_classes(agents: Iterable[str]) -> dict[str, Grading]:
    """Those of them that are folders."""
    classes = {}
    for agent in agents:
        if agent not in NAMES and Path(agent).is_dir():
            grading = read_record(Path(agent) / RECORD)
            if not grading:
                raise InputError(f"{agent}: a folder should be the --out of tictac grade, with its {RECORD}")
            classes[agent] = grading
    return classes


def board_of_classes(agents: Iterable[str], game: Game | None) -> Game | None:
    """The board that the user gave, or else the one that a class among the agents was graded on."""
    boards = {grading.board for grading in graded_classes(agents).values()}
    if not game and len(boards) > 1:
        raise InputError("these classes were graded on different boards; choose one with --board")
    return game or next(iter(boards), None)


@contextmanager
def contestants_for(
    agents: Sequence[str], game: Game, options: CodeOptions, sharing: Sharing, spare: Path | None = None
) -> Iterator[list[Contestant]]:
    """A graded class stands for all its students who have a rank."""
    classes, others = graded_classes(agents), list[Contestant]()
    if classes:
        sharing.require_possible()
    with scratch_for_sandboxes() as scratch:
        for number, (folder, grading) in enumerate(classes.items()):
            timeout, convention = options.timeout or grading.options.timeout, grading.options.convention
            as_now = {"board": game, "options": options._replace(convention=convention, timeout=timeout)}
            for leader in leaders_of(Path(folder), grading.model_copy(update=as_now), None, scratch / str(number)):
                name = leader.name if len(classes) == 1 and leader.name not in agents else f"{folder}/{leader.name}"
                others.append(Contestant(printable(name), leader.load, _identity(leader.source), is_code=True))
        with loaders_for([each for each in agents if each not in classes], game, options, sharing, spare) as named:
            yield [*others, *named]


@contextmanager
def loaders_for(
    agents: Sequence[str], game: Game | None, options: CodeOptions, sharing: Sharing, spare: Path | None = None
) -> Iterator[list[Contestant]]:
    """`spare` is a file that no copy may hold."""
    named = {agent: code_file(agent, options) for agent in agents if is_an_agent(agent)}
    files = {agent: file for agent, file in named.items() if file}
    paths = {path for file in files.values() for path in _its_files(file)}
    programs = {file.command or file.path.resolve() for file in files.values()}
    is_confined = len(programs) > 1 or bool(sharing.shared)
    if is_confined:
        sharing.require_possible()
        _name_what_is_withheld(paths, sharing)
    with scratch_for_sandboxes() as scratch:
        contestants = []
        for number, agent in enumerate(agents):
            contestant = Contestant(printable(agent), partial(load_player, agent, game, options), _hash_of_model(agent))
            if agent in files:
                file = files[agent]
                others = paths - set(_its_files(file)[1:])
                if file.command:
                    source = source_of_command(file.command, others, spare)
                else:
                    source = source_beside_others(file.path.resolve(), others, spare)
                source, _ = with_shared(source, sharing.shared)
                contestant = contestant._replace(identity=_identity(source), is_code=True)
                if is_confined:
                    contestant = contestant._replace(load=sandboxed(source, scratch / str(number), game, file.options))
            contestants.append(contestant)
        yield contestants


def in_this_process(name: str, agent: str | Path | AgentFunction, game: Game, options: CodeOptions) -> Contestant:
    """For Python's callers, whose own files run unconfined. A function has only the one copy."""
    load = partial(as_player, agent, game, options)
    if isinstance(agent, str | Path):
        return Contestant(name, load, _hash_of_model(str(agent)))
    # There is no telling whether it is still the one whose games were saved, so it never counts as that.
    return Contestant(name, load, secrets.token_hex(8), is_borrowed=True)


@contextmanager
def scratch_for_sandboxes() -> Iterator[Path]:
    with TemporaryDirectory(prefix="tictac-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        try:
            yield scratch
        finally:
            stop_all_workers(scratch)


def _its_files(file: AgentFile) -> list[Path]:
    return list(files_named_in(file.command).values()) if file.command else [file.path.resolve()]


def _hash_of_model(agent: str) -> str:
    """A path's own, or that of the file which a name stands for."""
    trained_here = (find_project(Path()) or Path()) / "models" / f"{agent}.safetensors"
    shipped = SHIPPED / f"{agent.removeprefix('shipped:').removesuffix('-policy')}.safetensors"
    candidates = (Path(agent), shipped if agent == "alphazero" else trained_here, shipped)
    return next((code_hash(path) for path in candidates if exists(path)), "")


def _identity(source: Source) -> str:
    """Of its code alone, since an agent may write a log or a cache beside that."""
    code = {source.agent, *(name for name in source.files if is_code(Path(name)))}
    hashes = [(name, code_hash(source.files[name])) for name in sorted(code) if name in source.files]
    return hashlib.sha256(ascii(hashes).encode()).hexdigest()[:16]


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
