"""A stage's fingerprint: the code that it runs, and the pins of the libraries that it imports.

Only the standard library is used here, so that taking every fingerprint needs a fraction of a second.
"""

import ast
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = Path("data/fingerprints")

# Libraries that are imported under another name than they are pinned by.
_DISTRIBUTIONS = {
    "cv2": "opencv-python-headless",
    "PIL": "pillow",
    "sklearn": "scikit-learn",
    "ruamel": "ruamel.yaml",
    "yaml": "PyYAML",
}
# Every stage imports these, but they can only stop it, never change its result.
_GUARDS = {"stages.code_hash", "stages.guards"}


def fingerprint(script: Path, root: Path = ROOT) -> str:
    """A line per module that `script` imports, directly or not, and a line per pin."""
    modules, libraries = imported_by(script, root)
    lines = sorted(f"{path.relative_to(root).as_posix()} {code_hash(path)}" for path in modules)
    return "\n".join([*lines, *_pins(libraries, root)]) + "\n"


def stage_scripts(root: Path = ROOT) -> dict[str, Path]:
    """By stage, the files of stages/ that are meant to be run."""
    paths = sorted((root / "stages").glob("[!.]*.py"))
    return {path.stem: path for path in paths if re.search(rb"(?m)^if __name__ ==", path.read_bytes())}


def imported_by(script: Path, root: Path = ROOT) -> tuple[set[Path], set[str]]:
    """The project's files that `script` needs, itself included, and the top-level names of its other imports."""
    # Where Python looks. A user's network may also import its neighbours.
    folders = [root / "src", root, *([script.parent] if script.is_relative_to(root / "own") else [])]
    modules, libraries = set(), set()
    waiting = [script, *script.parent.glob("__init__.py")]
    while waiting:
        if (path := waiting.pop()) in modules:
            continue
        modules.add(path)
        for name in set(_imports(path, root)) - _GUARDS:
            stems = [folder.joinpath(*name.split(".")) for folder in folders]
            waiting += [
                file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py")) if file.is_file()
            ]
            libraries.add(name.partition(".")[0])
    return modules, libraries


def code_hash(path: Path) -> str:
    """The same whatever the comments, docstrings, layout or version of Python."""
    return _hash_of(path.read_bytes())


@cache
def _hash_of(source: bytes) -> str:
    tree = _parse(source)
    return hashlib.sha256(_spelled_out(tree).encode() if tree else source).hexdigest()[:16]


@cache
def _parse(source: bytes) -> ast.Module | None:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):  # that is for whichever stage runs the file to report
        return None


def _spelled_out(node: object) -> str:
    """A syntax tree as text. `ast.dump` will not do, since each Python adds fields and prints them differently."""
    if isinstance(node, list):
        return "[" + ",".join(_spelled_out(item) for item in node if not _does_nothing(item)) + "]"
    if isinstance(node, ast.JoinedStr):  # some versions put empty pieces into an f-string
        return "f" + _spelled_out(
            [part for part in node.values if not (isinstance(part, ast.Constant) and part.value == "")]
        )
    if isinstance(node, ast.AST):
        # A field that a later Python adds is empty in code that an earlier one can read.
        fields = [(name, value) for name, value in ast.iter_fields(node) if value is not None and value != []]
        spelled = [(name, _spelled_out(value)) for name, value in fields]
        return type(node).__name__ + "(" + ",".join(f"{name}={text}" for name, text in spelled if text != "[]") + ")"
    return ascii(node)


def _does_nothing(node: object) -> bool:
    """A docstring, or the `pass` that one may replace."""
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def _imports(path: Path, root: Path) -> Iterator[str]:
    """Each dotted name that the file may import, with the packages above it. Imports inside functions count too."""
    package = path.relative_to(root / "src" if path.is_relative_to(root / "src") else root).parent.parts
    for name in _written_imports(path.read_bytes(), package):
        parts = name.split(".")
        yield from (".".join(parts[:count]) for count in range(1, len(parts) + 1))


@cache
def _written_imports(source: bytes, package: tuple[str, ...]) -> list[str]:
    names = []
    for node in ast.walk(_parse(source) or ast.Pass()):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else ()  # for `from . import x`
            # `from a import b` may name the module a.b, or only a name in a.
            names += [".".join(filter(None, [*above, node.module, alias.name])) for alias in node.names]
    return names


def _pins(libraries: set[str], root: Path) -> list[str]:
    def canonical(name: str) -> str:
        return re.sub(r"[-_.]+", "-", name).lower()

    wanted = {canonical(_DISTRIBUTIONS.get(name, name)) for name in libraries}
    lines = (line.partition("#")[0].strip() for line in (root / "constraints.txt").read_text("utf-8").splitlines())
    return sorted(line for line in lines if canonical(re.split(r"[^\w.-]", line)[0]) in wanted)
