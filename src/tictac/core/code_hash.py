"""A hash of what a file does."""

import ast
import hashlib
from functools import cache
from pathlib import Path

MISSING = "missing"
_OUR_ERRORS = ("InputError", "DamagedFileError")  # they end a stage, so their wording changes no result


def code_hash(path: Path) -> str:
    """For Python the same whatever the comments, docstrings, error messages, layout or version.

    Any other file counts byte for byte.
    """
    if path.is_dir():  # by the names in it; its files have hashes of their own
        names = [file.relative_to(path).as_posix() for file in visible_files(path)]
        return hashlib.sha256(ascii(names).encode()).hexdigest()[:16]
    if not path.is_file():
        return MISSING
    if path.suffix == ".py":
        return _hash_of(path.read_bytes())
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def visible_files(folder: Path) -> list[Path]:
    """In it and one folder down, as a pool of glyphs is laid out."""
    return sorted(path for pattern in ("[!.]*", "[!.]*/[!.]*") for path in folder.glob(pattern) if path.is_file())


@cache
def _hash_of(source: bytes) -> str:
    tree = parse_python(source)
    return hashlib.sha256(_spelled_out(tree).encode() if tree else source).hexdigest()[:16]


@cache
def parse_python(source: bytes) -> ast.Module | None:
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
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _OUR_ERRORS:
        return node.func.id
    if isinstance(node, ast.AST):
        # A field that a later Python adds is empty in code that an earlier one can read.
        fields = [(name, value) for name, value in ast.iter_fields(node) if value is not None and value != []]
        spelled = [(name, _spelled_out(value)) for name, value in fields]
        return type(node).__name__ + "(" + ",".join(f"{name}={text}" for name, text in spelled if text != "[]") + ")"
    return ascii(node)


def _does_nothing(node: object) -> bool:
    """A docstring, or the `pass` that one may replace."""
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
