"""A table of what pictures truly show: the columns `file` and `board`, where `none` means no board."""

import csv
import io
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from tictac.core.errors import InputError
from tictac.core.text_files import read_text
from tictac.game.notation import parse_board


def name_key(name: str) -> str:
    """A file's name, whatever its folder, its letter case or the way its accents are stored."""
    return unicodedata.normalize("NFC", name.strip().replace("\\", "/").rpartition("/")[2]).casefold()


def read_labels(path: Path) -> dict[str, str | None]:
    labels: dict[str, str | None] = {}
    for number, name, text in _rows(path):
        try:
            board = None if text.lower() == "none" else parse_board(text)
            if not name:
                raise InputError("the file's name is missing")
            if labels.setdefault(name_key(name), board) != board:
                raise InputError(f"{name} came before, with another board")
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    if not labels:
        raise InputError(f"{path}: should have a row that names the columns file and board, and rows below it")
    return labels


def _rows(path: Path) -> Iterator[tuple[int, str, str]]:
    """The separator is the one under which a header turns up."""
    text = read_text(path)
    for separator in ",;\t|":
        reader, header = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), None
        try:
            for row in reader:
                words = [field.strip().lower() for field in row]
                if {"file", "board"} <= set(words):
                    header = words
                elif header and any(words):
                    fields = dict(zip(header, row, strict=False))
                    yield reader.line_num, fields.get("file", "").strip(), fields.get("board", "").strip()
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: {error}") from None
        if header:
            return
