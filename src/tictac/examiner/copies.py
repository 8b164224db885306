"""Giving each submission a copy of its own files, and of nobody else's."""

import filecmp
import os
import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple, NoReturn

from tictac.agents.player import Player
from tictac.agents.user_code.answers import AgentError
from tictac.agents.user_code.confinement import is_installed, why_no_confinement
from tictac.agents.user_code.process import AgentFile, CodeOptions, Sandbox
from tictac.agents.user_code.submission import Submission
from tictac.core.errors import InputError, describe_os_error
from tictac.core.paths import exists
from tictac.game.game import CLASSIC, Game

MAX_MEGABYTES = 200  # of one submission
_CLUTTER = ("__pycache__", "__MACOSX", "venv", "node_modules")


class Source(NamedTuple):
    files: dict[str, Path]  # all that it gets: by the path that each has in its copy, where it lies now
    agent: str  # the one with its function, or with its program
    command: tuple[str, ...] = ()  # of an engine, with its own files by their paths in the copy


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


def files_named_in(command: Sequence[str]) -> dict[str, Path]:
    """By word, an engine's own files and folders. A program that is installed, such as java, is not its own."""
    on_the_path = shutil.which(Path(command[0]).name) == command[0]
    paths = {word: Path(word).absolute() for word in command[1 if on_the_path else 0 :] if word and exists(word)}
    return {word: path.resolve() for word, path in paths.items() if not is_installed(path)}


def source_of_command(command: Sequence[str], agents: Collection[Path], spare: Path | None) -> Source:
    """As for a file of Python, with the first file that the command names in its place. The others go beside it."""
    named = files_named_in(command)
    first = next((path for path in named.values() if path.is_file()), None)
    files = dict(source_beside_others(first, agents, spare).files) if first else {}
    places = {}
    for word, path in named.items():
        if any(other != path and other.is_relative_to(path) for other in agents):
            raise InputError(f"{word}: this folder holds another agent; give each engine a folder of its own")
        folder = first.parent if first and path.is_relative_to(first.parent) else path.parent
        places[word] = f"./{path.relative_to(folder).as_posix()}"
        files |= {file.relative_to(folder).as_posix(): file for file in files_of(path)}
    return Source(files, first.name if first else "engine", tuple(places.get(word, word) for word in command))


def with_shared(source: Source, shared: Collection[Path]) -> tuple[Source, list[str]]:
    """They go beside the agent. Also returns those of them of which it has a different one, which stays."""
    files, replaced = dict(source.files), []
    for path in map(Path.resolve, shared):
        for file in files_of(path):
            name = (PurePosixPath(source.agent).parent / file.relative_to(path.parent).as_posix()).as_posix()
            if not filecmp.cmp(files.setdefault(name, file), file, shallow=False):
                replaced.append(name)
    return source._replace(files=files), replaced


def sandboxed(source: Source, copy: Path, game: Game | None, options: CodeOptions) -> Callable[[], Player]:
    """Copies it now, and returns what will load it from there."""
    try:
        if sum(file.stat().st_size for file in source.files.values()) > MAX_MEGABYTES * 10**6:
            return partial(_refuse, f"its files are larger than the limit of {MAX_MEGABYTES} MB")
        copy.mkdir(parents=True, exist_ok=True)
        for name, file in source.files.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy / name)
            (copy / name).chmod(0o700)  # an upload forgets which files are programs, and it cannot change modes itself
    except OSError as error:
        return partial(_refuse, describe_os_error(error))
    sandbox = Sandbox(copy, confined=not why_no_confinement())
    return partial(Submission, game or CLASSIC, AgentFile(copy / source.agent, options, sandbox, source.command))


def _refuse(problem: str) -> NoReturn:
    raise AgentError(problem)
