"""Boards as people type them."""

import re

from tictac.core.errors import InputError

_SEPARATORS = re.compile(r"[\s/|,;]+")
_CELLS = str.maketrans({"_": ".", "-": "."})


def looks_like_a_board(text: str) -> bool:
    return bool(re.fullmatch(r"[xo0._\-\s/|,;]+", text, re.IGNORECASE))


def parse_board(text: str) -> str:
    """`xo./.x./..o` and the like as 'XO..X...O'."""
    rows = [row for row in _SEPARATORS.split(text.upper().translate(_CELLS)) if row]
    board = "".join(rows)
    if stray := next((symbol for symbol in board if symbol not in "XO."), None):
        raise InputError(f"{text!r}: {stray!r} is not a cell; use X, O and one of . _ - for empty")
    if len(board) != 9:
        raise InputError(f"{text!r}: a board has 9 cells, not {len(board)}")
    if len(rows) == 3 and any(len(row) != 3 for row in rows):
        raise InputError(f"{text!r}: each of the three rows should have 3 cells")
    return board
