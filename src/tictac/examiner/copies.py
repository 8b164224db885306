"""Giving each submission a copy of its own files, and of nobody else's."""

import ast
import os
import re
import shutil
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn

from tictac.agents.player import Player
from tictac.agents.user_code.confinement import why_no_confinement
from tictac.agents.user_code.process import AgentFile, CodeOptions, Sandbox
from tictac.agents.user_code.source import CODE_ENDINGS, imported_names, syntax_nodes
from tictac.agents.user_code.submission import Submission
from tictac.core.errors import InputError, describe_os_error
from tictac.game.game import Game

MAX_MEGABYTES = 200  # of one submission
_CLUTTER = ("__pycache__", "__MACOSX", "venv", "node_modules")


class Source(NamedTuple):
    folder: Path
    agent: Path  # the file with its function
    files: list[Path]  # all that it gets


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


def named_by(agent: Path, withheld: Collection[Path] = ()) -> list[Path]:
    """The agent, and what its code or that code's imports name in its folder."""
    entries = [path for path in agent.parent.iterdir() if not is_clutter(path.name) and path not in withheld]
    found, waiting = [], [agent]
    while waiting:
        file = waiting.pop()
        if file in found:
            continue
        found.append(file)
        if file.suffix.lower() in CODE_ENDINGS:
            texts = [
                node.value
                for node in syntax_nodes(file)
                if isinstance(node, ast.Constant) and isinstance(node.value, str)
            ]
            words, imported = {word for text in texts for word in re.split(r"[\\/]", text)}, imported_names(file)
            for entry in entries:
                is_code = entry.suffix.lower() in CODE_ENDINGS
                # A name may be put together, as in f"table_{side}.json".
                is_spelled = not is_code and (entry.name in words or (entry.suffix and entry.suffix in words))
                if is_spelled or (entry.name.removesuffix(".py") in imported and (is_code or entry.is_dir())):
                    waiting += files_of(entry)
    return found


def source_beside_others(agent: Path, agents: Collection[Path], spare: Path | None) -> Source:
    """A folder that is its alone comes whole. Of one that it shares, or that is the current one, only what it names."""
    folder, withheld = agent.parent, [spare.resolve()] if spare else []
    others = [path for path in (*agents, Path.cwd() / "anything") if path != agent and path.is_relative_to(folder)]
    files = named_by(agent, withheld) if others else [agent, *files_of(folder)]
    return Source(folder, agent, [file for file in dict.fromkeys(files) if file not in withheld])


def sandboxed(source: Source, copy: Path, game: Game, options: CodeOptions) -> Callable[[], Player]:
    """Copies it now, and returns what will load it from there."""
    try:
        if sum(file.stat().st_size for file in source.files) > MAX_MEGABYTES * 10**6:
            return partial(_refuse, f"its files are larger than the limit of {MAX_MEGABYTES} MB")
        for file in source.files:
            target = copy / file.relative_to(source.folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    except OSError as error:
        return partial(_refuse, describe_os_error(error))
    sandbox = Sandbox(copy, confined=not why_no_confinement())
    return partial(Submission, game, AgentFile(copy / source.agent.relative_to(source.folder), options, sandbox))


def _refuse(problem: str) -> NoReturn:
    raise InputError(problem)
