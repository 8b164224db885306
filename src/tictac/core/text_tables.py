"""Tables that may have been through a spreadsheet.

The header is the first row that names the wanted columns, under a comma, a semicolon, a tab or a bar. Rows above it
are titles. Empty rows and repeats of the header are skipped, and every other row is data.
"""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tictac.core.errors import InputError
from tictac.core.text_files import read_text

_reader = partial(csv.reader, skipinitialspace=True)


class TextTable(NamedTuple):
    header: list[str]
    rows: dict[int, list[str]]  # by the number of their first line
    separator: str


def read_table(path: Path, wanted: Collection[str]) -> TextTable:
    """`wanted` is in lower case. Every cell comes without the spaces around it."""
    lines = read_text(path).splitlines(keepends=True)
    try:
        for start, line in enumerate(lines):
            for separator in ",;\t|":
                header = [cell.strip() for cell in next(_reader([line], delimiter=separator))]
                if set(wanted) <= {cell.lower() for cell in header}:
                    rows = {number: row for number, row in _records(lines, start + 1, separator) if row != header}
                    if rows:
                        return TextTable(header, rows, separator)
    except csv.Error as error:
        raise InputError(f"{path}: {error}") from None
    raise InputError(f"{path}: should have a row that names the columns {' and '.join(wanted)}, and rows below it")


def _records(lines: list[str], start: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader, first = _reader(lines[start:], delimiter=separator), start
    for row in reader:
        end = start + reader.line_num
        if end > first + 1:
            try:
                next(_reader(lines[first:end], delimiter=separator, strict=True))
            except csv.Error:
                raise csv.Error(f"a quote on line {first + 1} is not closed") from None
        cells = [cell.strip() for cell in row]
        if any(cells):
            yield first + 1, cells
        first = end


def read_number(cell: str, decimal_mark: str) -> float | None:
    """Digits, perhaps grouped in threes by the other mark or by spaces, with a fraction, an exponent or a % sign."""
    point, group = re.escape(decimal_mark), f"[{',' if decimal_mark == '.' else '.'} '\u00a0\u202f]"
    whole = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d+)"
    cell = cell.replace("\N{MINUS SIGN}", "-")
    found = re.fullmatch(rf"([-+]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?)\s*(%?)", cell, re.ASCII)
    if not found:
        return None
    number = float(re.sub(group, "", found[1]).replace(decimal_mark, "."))
    return float(f"{number / 100:.15g}") if found[2] else number


def decimal_mark_of(cells: Iterable[tuple[str, str]], separator: str) -> str:
    """The one mark under which all numbers of a table can be read. Each cell comes with its place, for messages."""
    only: dict[str, str] = {}  # by mark, a cell that is a number with that mark alone
    either = None
    for place, cell in cells:
        with_point, with_comma = read_number(cell, "."), read_number(cell, ",")
        if (with_point is None) != (with_comma is None):
            only.setdefault("," if with_point is None else ".", f"{place} = {cell!r}")
        elif with_point != with_comma and separator != "," and ("," in cell or separator == ";"):
            either = either or f"{place} = {cell!r}: may be {with_point:g} or {with_comma:g}"
    if len(only) == 2:
        raise InputError(f"{only[',']} has a decimal comma, but {only['.']} a decimal point; use one of them")
    if either and not only:
        raise InputError(f"{either}; write the numbers without marks between their thousands, and with decimal points")
    return next(iter(only), ".")
