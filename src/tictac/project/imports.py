"""The project's files that a script imports, and the libraries behind them."""

import ast
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tictac.core.code_hash import parse_python

# These packages and modules read settings, check them, or talk to the user. They can stop a stage, but never change
# its result, so a fingerprint leaves them out, with all that only they import.
_COMPUTE_NOTHING = (
    "stages.support.guards",
    "tictac.core.console",
    "tictac.core.errors",
    "tictac.core.progress",
    "tictac.core.settings",
    "tictac.project",
    "tictac.training.gpu_problems",
)


class ImportGraph:
    """Of the project in `root`, as it is when each file is first asked about."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._direct = cache(self._imported_directly)

    def imported_by(self, script: Path) -> tuple[set[Path], set[str]]:
        """The project's files that `script` needs, itself included, and the top-level names of its libraries."""
        # Where Python looks. A user's network may also import its neighbours.
        folders = (self.root / "src", self.root, *([script.parent] if script.is_relative_to(self.root / "own") else []))
        modules, names = set(), set()
        waiting = [script, *script.parent.glob("__init__.py")]
        while waiting:
            path = waiting.pop()
            if path not in modules:
                modules.add(path)
                files, top_level = self._direct(path, folders)
                waiting += files
                names |= top_level
        return modules, names - {"tictac", "stages"} - sys.stdlib_module_names

    def _imported_directly(self, path: Path, folders: tuple[Path, ...]) -> tuple[list[Path], set[str]]:
        left_out = tuple(f"{name}." for name in _COMPUTE_NOTHING)
        names = {name for name in _imports(path, self.root) if not f"{name}.".startswith(left_out)}
        stems = [folder.joinpath(*name.split(".")) for name in names for folder in folders]
        files = [file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py")) if file.is_file()]
        return files, {name.partition(".")[0] for name in names}


def distributions_behind(libraries: Iterable[str]) -> set[str]:
    """Those that hold the libraries, and those that they need in turn, as numba needs llvmlite."""
    found, waiting = set(), [name for library in libraries for name in _distributions_of(library)]
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting += _always_needed_by(name)
    return found


@cache
def installed_version(distribution: str) -> str:
    """Without the label of its build, such as +cpu, so that machines with the same pins agree."""
    try:
        return metadata.version(distribution).partition("+")[0]
    except metadata.PackageNotFoundError:
        return "none"


def _distributions_of(library: str) -> list[str]:
    return [canonicalize_name(name) for name in _distributions_by_library().get(library, [])]


_distributions_by_library = cache(metadata.packages_distributions)


@cache
def _always_needed_by(distribution: str) -> list[str]:
    """What only some systems need is left out, or no two systems could share a result."""
    try:
        needs = map(Requirement, metadata.requires(distribution) or [])
    except metadata.PackageNotFoundError:
        return []
    return [canonicalize_name(need.name) for need in needs if need.marker is None]


def _imports(path: Path, root: Path) -> Iterator[str]:
    """Each dotted name that the file may import, with the packages above it. Imports inside functions count too."""
    package = path.relative_to(root / "src" if path.is_relative_to(root / "src") else root).parent.parts
    for name in _written_imports(path.read_bytes(), package):
        parts = name.split(".")
        yield from (".".join(parts[:count]) for count in range(1, len(parts) + 1))


@cache
def _written_imports(source: bytes, package: tuple[str, ...]) -> list[str]:
    names = []
    for node in ast.walk(parse_python(source) or ast.Pass()):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else ()  # for `from . import x`
            # `from a import b` may name the module a.b, or only a name in a.
            names += [".".join(filter(None, [*above, node.module, alias.name])) for alias in node.names]
    return names
