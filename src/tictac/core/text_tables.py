"""Tables that may have been through a spreadsheet or pandas, which add titles, padding, quotes and row numbers.

This module takes those away for every format, and the format's own grammar then reads what is left. `read_table` is
for a table with named columns, and `split_headings` for one that needs no header.
"""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tictac.core.errors import InputError
from tictac.core.text_files import read_text

Line = tuple[int, str]  # its number and its text

NAMES_OF_ROW_NUMBERS = ("#", "line", "row", "index", "id", "no", "no.", "nr", "number", "unnamed: 0")

_SEPARATORS = "\t;,|"  # a row with a tab or a semicolon may have decimal commas as well, so those come first
_ROW_NUMBER = re.compile(r'^\s*"?\d+"?\s*[\t;,|]')
_reader = partial(csv.reader, skipinitialspace=True)


class TextTable(NamedTuple):
    header: list[str]
    rows: dict[int, list[str]]  # by the number of their first line
    separator: str


class Body(NamedTuple):
    headings: list[Line]  # the titles and the header
    rows: Iterator[Line]  # each as soon as it has been read, the empty ones too
    had_row_numbers: bool = False  # in a first column that the header names so, and that the rows no longer have


def read_table(path: Path, wanted: Collection[str]) -> TextTable:
    """The header is the first row that names the `wanted` columns, in any letter case. Rows above it are titles.

    Empty rows and repeats of the header are skipped, and every other row is data. No cell has spaces around it.
    """
    lines = read_text(path).splitlines(keepends=True)
    try:
        for start, line in enumerate(lines):
            for separator in _SEPARATORS:
                header = cells_of(line, separator)
                if set(wanted) <= {cell.lower() for cell in header}:
                    rows = {number: row for number, row in _records(lines, start + 1, separator) if row != header}
                    if rows:
                        return TextTable(header, rows, separator)
    except csv.Error as error:
        raise InputError(f"{path}: {error}") from None
    raise InputError(f"{path}: should have a row that names the columns {' and '.join(wanted)}, and rows below it")


def split_headings(lines: Iterable[str], is_heading: Callable[[str], bool]) -> Body:
    """The format says by `is_heading` what cannot be a row of its data. No line after the first row is a heading."""
    numbered = ((number, line.rstrip("\r\n")) for number, line in enumerate(lines, 1))
    headings: list[Line] = []
    empty_rows: list[Line] = []  # in a drawing, one may be a row of empty cells
    for number, text in numbered:
        if is_empty_row(text):
            empty_rows.append((number, text))
        elif is_heading(text):
            headings.append((number, text))
            empty_rows = []
        else:
            rows = chain(empty_rows, [(number, text)], numbered)
            if headings and _starts_with_row_numbers(headings[-1][1], text):
                return Body(headings, ((number, _ROW_NUMBER.sub("", text)) for number, text in rows), True)
            return Body(headings, rows)
    return Body(headings, iter(empty_rows))


def is_empty_row(line: str) -> bool:
    """A spreadsheet saves one as a row of separators."""
    return not line.strip(' \t\r\n,;"')


def cells_of(line: str, separator: str | None = None) -> list[str]:
    """Without their quotes and the spaces around them. By default the separator is found in the line itself."""
    unquoted = re.sub(r'"[^"]*"', "_", line)
    # An editor may leave a tab at the end of any row, so one that stands only there counts last.
    found = (each for text in (unquoted.strip(), unquoted) for each in _SEPARATORS if each in text)
    separator = separator or next(found, ",")
    try:
        return [cell.strip() for cell in next(_reader([line], delimiter=separator), [])]
    except csv.Error:  # no table has such a row
        return [line.strip()]


def _starts_with_row_numbers(header: str, first_row: str) -> bool:
    """A title has no more than one filled cell, or fewer cells than a row."""
    names, cells = cells_of(header), cells_of(first_row)
    if not (1 < len(cells) <= len(names) and re.fullmatch(r"\d{1,6}", cells[0])):
        return False
    if not names[0]:  # pandas names every column but its index
        return all(names[1 : len(cells)])
    return names[0].lower() in NAMES_OF_ROW_NUMBERS and bool(names[1])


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
