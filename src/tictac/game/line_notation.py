"""A line game as people type it.

A game is JSON with `cells` and `lines`, a list of lists, or rows of numbers. `#` starts a comment, and rows of words
before the first line are a title or a header. A row is one line, or several if it has two kinds of separator.
"""

import json
import re
from contextlib import suppress
from itertools import pairwise

from tictac.core.errors import InputError
from tictac.core.settings import validate
from tictac.core.text_tables import NAMES_OF_ROW_NUMBERS, Body, cells_of, is_empty_row, split_headings
from tictac.game.game import MAX_LINES, Game

_INNERMOST_LIST = re.compile(r"[\[(]([^()\[\]]*)[\])]")
_ASSIGNMENT = re.compile(r"^\s*\w+\s*=\s*(?=[\[({])")
_COMMENT = re.compile(r"(?!^#[,;\t])#(?!N/A|[A-Z/0]+[!?]).*")  # but no column's name, nor a spreadsheet's #REF!
_PADDING = ' \t,;"'
_ROW_NUMBER = re.compile(r"\s*\d+[.:)]\s")

Line = list[int]


def parse_game(text: str, cells: int | None = None) -> Game:
    """Lists like [[0, 1, 2], [2, 3]], JSON with `cells` and `lines`, a line of the game per row, or `0 1 2, 2 3`."""
    text = re.sub(r"(?<=\d)\.0+\b", "", text)  # pandas writes 2.0 in a column that has gaps
    headings, rows, had_row_numbers = _without_headings(text)
    body = "\n".join(row for _, row in rows)
    if body.lstrip().startswith("{"):
        try:
            given = json.loads(body)
            body, cells = json.dumps(given["lines"]), cells or given.get("cells")
        except (ValueError, KeyError):
            raise InputError('a game in JSON should be like {"cells": 4, "lines": [[0, 1, 2], [2, 3]]}') from None
    if _INNERMOST_LIST.search(body):
        lines = _listed(body)
    elif had_row_numbers:
        lines = [line for row in body.splitlines() for line in _lines_in(row)]
    else:
        lines = _tabled(body.splitlines(), header=headings[-1][1] if headings else "")
    if not 0 < len(lines) <= MAX_LINES:
        raise InputError(f"a game should have 1 to {MAX_LINES:,} lines, such as '0 1 2, 2 3 4', not {len(lines)}")
    if cells is None and min(map(min, lines)) > 0:
        raise InputError("no line has cell 0; number the cells from 0, or say how many there are with --cells")
    cells = 1 + max(map(max, lines)) if cells is None else cells
    distinct = dict.fromkeys(tuple(sorted(line)) for line in lines)
    return validate("game", {"cells": cells, "lines": list(distinct)}, Game)


def _without_headings(text: str) -> Body:
    uncommented = (_COMMENT.sub("", _ASSIGNMENT.sub("", row)) for row in text.splitlines())
    rows = [row for row in uncommented if not is_empty_row(row)]
    from_pandas = [row for row, below in pairwise(rows) if _is_header_of_pandas(row, below)]
    has_data = not all(map(_is_heading, rows))  # otherwise the first row is refused as no line
    return split_headings(rows, lambda row: has_data and (row in from_pandas or _is_heading(row)))


def _is_header_of_pandas(row: str, below: str) -> bool:
    """It numbers its columns, and gives no name to its index. Above an empty cell, the same row is a line."""
    names, cells = cells_of(row), cells_of(below)
    return len(names) == len(cells) > 1 and names == ["", *map(str, range(len(names) - 1))] and cells[0].isdigit()


def _is_heading(row: str) -> bool:
    if row.lstrip().startswith(("{", "[")):
        return False
    words = re.split(r'[\s,;"|()\[\]]+', row.strip())
    numbers = [word.isdigit() for word in words]
    has_cells = any(one and other for one, other in pairwise(numbers))
    return bool(re.search(r"[^\W\d]{2}" if any(numbers) else r"[^\W\d]", row)) and not has_cells


def _listed(text: str) -> list[Line]:
    stray = re.search(r"[^\s,;\"()\[\]].*", _INNERMOST_LIST.sub("", text))
    if stray:
        raise _no_line(stray[0])
    return [line for inside in _INNERMOST_LIST.findall(text) for line in _lines_in(inside)]


def _tabled(rows: list[str], header: str) -> list[Line]:
    names = [name.lower() for name in cells_of(header) if name]
    numbering = next((name for name in names if name in NAMES_OF_ROW_NUMBERS), None)
    if numbering and len(names) > 1:
        raise InputError(f"the column `{numbering}` seems to number the rows; put it first and fill it, or delete it")
    if rows and all(map(_ROW_NUMBER.match, rows)):
        return [line for row in rows for line in _lines_in(_ROW_NUMBER.sub("", row, count=1))]
    lines = [line for row in rows for line in _lines_in(row)]
    firsts = [line[0] for line in lines]
    if not rows or len(lines) != len(rows) or firsts not in (list(range(len(rows))), list(range(1, len(rows) + 1))):
        return lines
    # The first column counts the rows, or else the lines happen to start with those cells.
    words = header.lower().split()  # with spaces alone between its words, it may as well be a title
    if len(words) == max(map(len, lines)) > 1 and words[0] in NAMES_OF_ROW_NUMBERS:
        return [line[1:] for line in lines if line[1:]]
    if len(rows) > 2 and any(line != sorted(set(line)) for line in lines):
        raise InputError(
            "the first column may be cells or the numbers of the rows; name it `line` in a header if it numbers them, "
            "and otherwise write each line's cells in rising order"
        )
    return lines


def _lines_in(row: str) -> list[Line]:
    row = row.replace('"', "").strip(_PADDING + "|")
    if not re.fullmatch(r"(\d{1,9}([\s,;/|-]+\d{1,9})*)?", row, re.ASCII):
        raise _no_line(row)
    numbers, gaps = list(map(int, re.findall(r"\d+", row))), list(map(_kind_of, re.findall(r"\D+", row)))
    kinds = set(gaps)
    if len(kinds) < 2:
        return [numbers] if numbers else []

    def parted_by(*outer: str) -> list[Line]:
        ends = [index + 1 for index, gap in enumerate(gaps) if gap in outer]
        return [numbers[start:end] for start, end in zip([0, *ends], [*ends, len(numbers)], strict=True)]

    if ";" in kinds:
        return parted_by(";")
    # A line of one cell is likelier to be a misreading than a game, so the separators must leave none.
    candidates = [(", ", ",", " ")] if "-" in kinds else [(", ",)] if kinds == {", ", ","} else [(", ", ","), (" ",)]
    with suppress(ValueError):
        readings = (parted_by(*outer) for outer in candidates)
        (only,) = (lines for lines in readings if min(map(len, lines)) > 1)
        return only
    raise InputError(f"{row[:40]!r}: unclear where one line ends; put a semicolon there, as in 0 1 2; 2 3 4")


def _kind_of(gap: str) -> str:
    if re.search("[;/|]", gap):
        return ";"
    if "," in gap:
        return ", " if gap[-1].isspace() else ","
    return "-" if "-" in gap else " "


def _no_line(text: str) -> InputError:
    return InputError(f"{text.strip()[:40]!r} is not a line; that is the numbers of its cells, such as 0 1 2")
