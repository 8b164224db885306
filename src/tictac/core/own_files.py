"""Running a user's file in own/: importing it, seeing which files it reads, and naming the line at which it fails."""

import ast
import importlib
import os
import site
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache
from io import StringIO
from pathlib import Path, PurePosixPath
from typing import Any

from tictac.core.code_hash import parse_python
from tictac.core.errors import InputError
from tictac.core.user_modules import import_file

FOLDER = "own"

_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr", sys.prefix, sys.base_prefix, site.getusersitepackages())
_PACKAGE = Path(__file__).resolve().parents[1]

_opened: list[list[str]] = []  # for each recording that is under way, the paths opened so far
_users_modules: set[str] = set()


def is_own_file(name: str) -> bool:
    path = PurePosixPath(name)
    return path.suffix == ".py" and path.parts[:1] == (FOLDER,) and ".." not in path.parts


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


def files_needed(
    file: str, try_out: Callable[[], object], project: Path, arguments: Iterable[object] = ()
) -> list[str]:
    """The user's files that `file` needs while it is tried out, by their paths from `project`.

    Any of the `arguments` that it gets may name one too. Its faults are left to the stage that runs it.
    """
    with chdir(project), redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        with recording_files(Path()) as opened, suppress(InputError):
            try_out()
        # Python does not see a library open a file in compiled code, as safetensors and OpenCV do.
        candidates = [Path(argument) for argument in arguments if isinstance(argument, str)]
        for name in {file, *opened}:
            if name.endswith(".py"):
                candidates += _spelled_in(Path(name))
        with recording_files(Path()) as spelled:
            for path in candidates:
                with suppress(OSError, ValueError):
                    if path.is_file():
                        path.open("rb").close()
    return sorted({file, *opened, *spelled})


def _spelled_in(code: Path) -> list[Path]:
    """What the texts in a module might name: a path, a file beside it, or its own name with another ending."""
    tree = parse_python(code.read_bytes()) if code.is_file() else None
    nodes = ast.walk(tree) if tree else ()
    texts = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    paths = [path for text in texts if "." in text for path in (Path(text), code.parent / text)]
    return paths + [code.parent / (code.stem + text) for text in texts if text.startswith(".")]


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
