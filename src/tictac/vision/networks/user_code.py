"""Running a user's file: importing it, seeing which files it reads, and naming the line at which it fails."""

import importlib
import os
import site
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from tictac.core.errors import InputError
from tictac.core.user_modules import import_file

_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr", sys.prefix, sys.base_prefix, site.getusersitepackages())
_PACKAGE = Path(__file__).resolve().parents[2]

_opened: list[list[str]] = []  # for each recording that is under way, the paths opened so far
_users_modules: set[str] = set()


def import_afresh(path: Path) -> Any:
    """With the user's other modules, any of which may have been edited since it was last imported."""
    while _users_modules:
        sys.modules.pop(_users_modules.pop(), None)
    importlib.invalidate_caches()
    if str(Path.cwd()) not in sys.path:  # so that `own.blocks` can be imported
        sys.path.append(str(Path.cwd()))
    return import_file(path, f"_own_{path.stem}")


@contextmanager
def recording_files(project: Path) -> Iterator[set[str]]:
    """Once the block ends, the set has the user's files that it imported or opened, by their paths from `project`."""
    _listen()
    found, project, modules_before = set[str](), project.resolve(), dict(sys.modules)
    opened: list[str] = []
    _opened.append(opened)
    # Python tells a cached module from its source by size and second, which a quick edit can leave the same.
    wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield found
    finally:
        _opened.pop()
        sys.dont_write_bytecode = wrote_bytecode
        for name, module in list(sys.modules.items()):
            file = None if module is modules_before.get(name) else getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and _users_name_for(Path(file), project):
                _users_modules.add(name)
                opened.append(file)
        found.update(filter(None, (_users_name_for(Path(path), project) for path in opened)))


@cache
def _listen() -> None:
    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _opened:
            path, _, flags = arguments
            if isinstance(path, str | bytes | os.PathLike) and not flags & (os.O_WRONLY | os.O_RDWR):
                for opened in _opened:
                    opened.append(os.path.abspath(os.fsdecode(path)))  # noqa: PTH100

    sys.addaudithook(note)  # which cannot be taken away again, so it is added once


def _users_name_for(path: Path, project: Path) -> str | None:
    """None for a library's file, a cache, and whatever is hidden, such as .env."""
    with suppress(OSError, ValueError):
        path = path.parent.resolve() / path.name
        inside = path.is_relative_to(project)
        name = path.relative_to(project) if inside else path
        elsewhere = [Path(folder).resolve() for folder in (*_SYSTEM, _PACKAGE)]
        if any(path.is_relative_to(folder) and not project.is_relative_to(folder) for folder in elsewhere):
            return None
        is_hidden = any(part.startswith(".") or part in ("__pycache__", "site-packages") for part in name.parts)
        if path.is_file() and not is_hidden:
            return name.as_posix()
    return None


@contextmanager
def blaming(path: Path, when: str) -> Iterator[None]:
    """Turn whatever the user's code raises into one line, with the last place in their folder that it passed."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno))
        theirs = [(Path(name), line) for name, line in places if Path(name).resolve().parent == path.parent.resolve()]
        where = f"{path.with_name(theirs[-1][0].name)}, line {theirs[-1][1]}" if theirs else path
        message = error.msg if isinstance(error, SyntaxError) else " ".join(str(error).split())
        raise InputError(f"{where}: {type(error).__name__} {when}: {message}") from error
