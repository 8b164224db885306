"""Giving each submission a copy of its own files, and of nobody else's."""

import filecmp
import os
import shutil
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple, NoReturn

from tictac.agents.player import Player
from tictac.agents.user_code.confinement import why_no_confinement
from tictac.agents.user_code.process import AgentFile, CodeOptions, Sandbox
from tictac.agents.user_code.submission import Submission
from tictac.core.errors import InputError, describe_os_error
from tictac.core.paths import exists
from tictac.game.game import Game

MAX_MEGABYTES = 200  # of one submission
_CLUTTER = ("__pycache__", "__MACOSX", "venv", "node_modules")


class Source(NamedTuple):
    files: dict[str, Path]  # all that it gets: by the path that each has in its copy, where it lies now
    agent: str  # the one with its function


class Sharing(NamedTuple):
    """What the user allows several files of code."""

    shared: tuple[Path, ...] = ()  # files and folders that each of them gets
    trust: bool = False  # to run even where they cannot be confined

    def require_possible(self) -> None:
        reason = why_no_confinement()
        if reason and not self.trust:
            raise InputError(f"the submissions cannot be confined here: {reason}. --trust runs them with your rights")
        for path in self.shared:
            if not exists(path):
                raise InputError(f"--shared {path}: no such file or folder")


NOTHING_SHARED = Sharing()


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def files_of(path: Path) -> Iterator[Path]:
    """A file itself, or those in a folder. A link could lead to anybody's files, and is left out."""
    if not path.is_symlink() and path.is_file():
        yield path
    for folder, folders, names in () if path.is_symlink() else os.walk(path):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        files = (Path(folder, name) for name in sorted(names) if not is_clutter(name))
        yield from (file for file in files if file.is_file() and not file.is_symlink())


def has_its_own_folder(agent: Path, agents: Collection[Path]) -> bool:
    """One that holds no other of the agents, and that is not the current folder or above it."""
    others = [path for path in (*agents, Path.cwd() / "anything") if path != agent]
    return not any(path.is_relative_to(agent.parent) for path in others)


def source_beside_others(agent: Path, agents: Collection[Path], spare: Path | None) -> Source:
    """A folder that is its alone comes whole. From any other it gets nothing but itself."""
    files = [agent, *files_of(agent.parent)] if has_its_own_folder(agent, agents) else [agent]
    kept = [file for file in files if not spare or file != spare.resolve()]
    return Source({file.relative_to(agent.parent).as_posix(): file for file in kept}, agent.name)


def with_shared(source: Source, shared: Collection[Path]) -> tuple[Source, list[str]]:
    """They go beside the agent. Also returns those of them of which it has a different one, which stays."""
    files, replaced = dict(source.files), []
    for path in map(Path.resolve, shared):
        for file in files_of(path):
            name = (PurePosixPath(source.agent).parent / file.relative_to(path.parent).as_posix()).as_posix()
            if not filecmp.cmp(files.setdefault(name, file), file, shallow=False):
                replaced.append(name)
    return source._replace(files=files), replaced


def sandboxed(source: Source, copy: Path, game: Game, options: CodeOptions) -> Callable[[], Player]:
    """Copies it now, and returns what will load it from there."""
    try:
        if sum(file.stat().st_size for file in source.files.values()) > MAX_MEGABYTES * 10**6:
            return partial(_refuse, f"its files are larger than the limit of {MAX_MEGABYTES} MB")
        for name, file in source.files.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy / name)
            (copy / name).chmod(0o700)  # an upload forgets which files are programs, and it cannot change modes itself
    except OSError as error:
        return partial(_refuse, describe_os_error(error))
    sandbox = Sandbox(copy, confined=not why_no_confinement())
    return partial(Submission, game, AgentFile(copy / source.agent, options, sandbox))


def _refuse(problem: str) -> NoReturn:
    raise InputError(problem)
