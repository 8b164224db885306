"""A table of what pictures truly show: the columns `file` and `board`, where `none` means no board."""

import os
import posixpath
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from tictac.core.errors import InputError
from tictac.core.picture_folders import PICTURE_ENDINGS
from tictac.core.text_tables import read_table
from tictac.game.game import CLASSIC, Game
from tictac.game.notation import parse_board


def path_key(name: str) -> str:
    """A path, whatever its slashes, its letter case or the way its accents are stored."""
    return unicodedata.normalize("NFC", posixpath.normpath(name.strip().replace("\\", "/"))).casefold()


def name_key(name: str) -> str:
    """The same without its folders."""
    return path_key(name).rpartition("/")[2]


def read_labels(path: Path, game: Game = CLASSIC) -> dict[str, str | None]:
    labels: dict[str, str | None] = {}
    for number, name, text in _rows(path):
        try:
            board = None if text.lower() == "none" else parse_board(text, game)
            if not name:
                raise InputError("the file's name is missing")
            if labels.setdefault(path_key(name), board) != board:
                raise InputError(f"{name} came before, with another board")
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    return labels


def match_rows(files: Collection[str], rows: Collection[str], table: Path) -> dict[str, str]:
    """The row of each file that has one: its path from the table's folder, or else the longest ending of its path."""
    whole = {file: _whole(file) for file in files}
    beside_table = {_whole(table.parent / row): row for row in rows}
    exact = {file: beside_table[path] for file, path in whole.items() if path in beside_table}
    by_name: dict[str, list[str]] = {}
    for row in sorted(set(rows) - set(exact.values())):
        by_name.setdefault(name_key(row), []).append(row)

    matched, taken_by = dict(exact), dict[str, str]()
    for file in (file for file in files if file not in exact):
        fits = {row: _agreement(row, whole[file]) for row in by_name.get(name_key(file), [])}
        best = [row for row, fit in fits.items() if fit and fit == max(fits.values())]
        if not best:
            continue
        if len(best) > 1:
            raise InputError(f"{table}: {file} may be {best[0]} or {best[1]}; give paths from the table's folder")
        other = taken_by.setdefault(best[0], file)
        if whole[other] != whole[file]:
            raise InputError(f"{table}: {best[0]} may be {other} or {file}; give paths from the table's folder")
        matched[file] = best[0]
    return matched


def files_of_labelled_folder(folder: Path) -> list[Path]:
    """Its labels.csv and its pictures, at any depth and by their paths from it. Nothing else in it is read."""
    paths = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    visible = [path for path in paths if not any(part.startswith(".") for part in path.parts)]
    return [
        path for path in visible if path.as_posix().lower() == "labels.csv" or path.suffix.lower() in PICTURE_ENDINGS
    ]


def _whole(path: str | Path) -> str:
    return path_key(os.path.abspath(path))  # noqa: PTH100, since resolving a link would change the file's name


def _agreement(row: str, path: str) -> int:
    """How many names they share at their ends; 0 if the row is about another file."""
    names = [name for name in PurePosixPath(row).parts if name != ".."]
    shared = len(os.path.commonprefix([names[::-1], list(PurePosixPath(path).parts)[::-1]]))
    # A whole path may come from another computer, so there the last folder is enough.
    return shared if shared == len(names) or (PureWindowsPath(row).anchor and shared > 1) else 0


def _rows(path: Path) -> Iterator[tuple[int, str, str]]:
    header, rows, _ = read_table(path, ("file", "board"))
    for number, row in rows.items():
        fields = dict(zip(map(str.lower, header), row, strict=False))
        yield number, fields.get("file", ""), fields.get("board", "")
