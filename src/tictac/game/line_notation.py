"""A line game as people type it."""

import json
import re

from tictac.core.errors import InputError
from tictac.core.settings import validate
from tictac.game.board import LineGame

_INNERMOST_LIST = re.compile(r"[\[(]([^()\[\]]*)[\])]")
_ROW = re.compile(r"""[\s,;"]*\d+([\s,;"-]+\d+)*[\s,;"]*""")
MAX_LINES = 200


def parse_game(text: str, cells: int | None = None) -> LineGame:
    """Lists like [[0, 1, 2], [2, 3]], JSON with `cells` and `lines`, a line of the game per row, or `0 1 2, 2 3`."""
    if text.lstrip().startswith("{"):
        try:
            given = json.loads(text)
            text, cells = json.dumps(given["lines"]), cells or given.get("cells")
        except (ValueError, KeyError):
            raise InputError('a game in JSON should be like {"cells": 4, "lines": [[0, 1, 2], [2, 3]]}') from None
    lines, text = [], re.sub(r"(?<=\d)\.0+\b", "", text)  # pandas writes 2.0 in a column that has gaps
    for row in _INNERMOST_LIST.findall(text) or _rows(text):
        if _ROW.fullmatch(row):
            lines.append(tuple(sorted(map(int, re.findall(r"\d+", row)))))
        elif row.strip(' ,;\t"') and (lines or not _is_heading(row)):
            raise InputError(f"{row.strip()[:40]!r} is not a line; that is the numbers of its cells, such as 0 1 2")
    if not 0 < len(lines) <= MAX_LINES:
        raise InputError(f"a game should have 1 to {MAX_LINES} lines, such as '0 1 2, 2 3 4', not {len(lines)}")
    if cells is None and min(map(min, lines)) > 0:
        raise InputError("no line has cell 0; number the cells from 0, or say how many there are with --cells")
    cells = 1 + max(map(max, lines)) if cells is None else cells
    return validate("game", {"cells": cells, "lines": list(dict.fromkeys(lines))}, LineGame)


def _is_heading(row: str) -> bool:
    """Words, and not the two or more bare numbers of a line that has a mistake in it."""
    return (
        bool(re.search(r"[^\W\d]{3}", row))
        and sum(field.strip(' "').isdigit() for field in re.split("[,;\t]", row)) < 2
    )


def _rows(text: str) -> list[str]:
    if len(rows := text.strip().splitlines()) != 1:
        return rows
    # In one row, commas part the lines only if spaces or dashes part the cells.
    return re.split("[;/|]" if re.search(r"[;/|]", text) or not re.search(r"\d[ -]+\d", text) else ",", rows[0])
