"""The studies' own files: the tutorial's q_table.csv and the TD page's level1.txt."""

import math
import re
import sys
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path

import numpy as np

from tictac.agents.player import AGENT, Player, as_seen_by
from tictac.agents.tables import ActionTable, PositionTable, Table, load_table
from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.core.text_files import read_text
from tictac.core.text_tables import cells_of, is_empty_row, split_headings
from tictac.game.board import EMPTY, after_each_move, decode, encode, side_to_move, swap_sides
from tictac.game.game import CLASSIC
from tictac.solver.tables import open_boards, solved

# A loose pattern finds the first row, and a strict grammar then reads every row. With a strict search, a damaged first
# row would be taken for a title and skipped in silence.

# The tutorial's row:   "[0, 2, 0, 1, 0, 1, 2, 0, 0]",0.5,0,...
_Q_START = re.compile(r"\[\s*\d\s*,|,\s*\d\s*\]")  # the start of a list of digits, or its end
_Q_BOARD = re.compile(r"""["']*(\[[^\]]*\])["' ]*""")
_BEFORE_A_BOARD = re.compile(r"\d*|Unnamed: [\d.]+")  # the row numbers that pandas adds each time, or their heading

# The TD page's row:   221202222:0.5
_TD_START = re.compile(
    r"""
    ^\W*
    (
        \d{9} \b                                # a whole position
      | ( \w* [012]{4} \w{3,} | [012]+ )        # or a mistyped or shortened one,
        ["' ]* [:,;\t] [\s"]*                   # if a separator
        -? [\d.,eE+-]+ \W* $                    # and one number follow it
    )
    """,
    re.VERBOSE,
)
_TD_ROW = re.compile(
    r"""
    [\s,;"']*                       # empty columns and an opening quote
    (?P<digits> \d+ )
    ["' ]*
    (?: :[,;\t]? | [,;\t] )         # the colon, or a spreadsheet's separator after it or in its place
    (?P<value> .* )
    """,
    re.VERBOSE,
)
_TD_DIGITS = "210"  # for an empty cell, the agent's and the opponent's

Row = tuple[tuple[int, ...], tuple[float, ...]]  # a board, and its value or values


class UnknownLayoutError(InputError):
    """Not even the first row is as in either study, so this is likely to be the table of some other program."""


def read_table(path: Path) -> Table:
    """A table in our own format, by its ending, or in either study's, by its contents."""
    if path.suffix.lower() == ".safetensors":
        return load_table(path)
    try:
        lines = read_text(path).split("\n")
    except InputError as error:  # such as a pickle, which is never opened
        raise UnknownLayoutError(error) from None
    is_q = any(map(_Q_START.search, lines))
    start = _Q_START if is_q else _TD_START
    rows: dict[tuple[int, ...], tuple[float, ...]] = {}
    for number, line in split_headings(lines, lambda line: not start.search(line)).rows:
        if is_empty_row(line):
            continue
        try:
            board, values = _q_row(line, is_first=not rows) if is_q else _td_row(line)
            if rows.setdefault(board, values) != values:
                raise ValueError("this board came before, with other values")
        except ValueError as error:
            raise (InputError if rows else UnknownLayoutError)(f"{path}, line {number}: {error}") from None
    if not rows:
        raise UnknownLayoutError(
            f'{path}: no line starts with a board like "[0, 2, 0, 1, 0, 0, 0, 0, 0]" or 221202222:'
        )
    _require_real_boards(np.array(list(rows), np.uint8), "012" if is_q else _TD_DIGITS, path)
    keys, entries = encode(np.array(list(rows), np.uint8)), np.array(list(rows.values()))
    return ActionTable.of(CLASSIC, keys, entries) if is_q else PositionTable.of(CLASSIC, keys, entries[:, 0])


def _require_real_boards(boards: np.ndarray, digits: str, path: Path) -> None:
    """`digits` are the file's for an empty cell and the two sides. Some programs list boards that no game reaches."""

    def impossible(empty: int) -> int:
        """How many boards would belong to no game, were that mark the one of the empty cells."""
        marks = (boards + 3 - empty) % 3
        return int(np.all([solved(CLASSIC)[0].ids(each) < 0 for each in (marks, swap_sides(marks))], axis=0).sum())

    strays = [impossible(empty) for empty in range(3)]
    found = f"{path}: {strays[EMPTY]:,} of its {len(boards):,} boards belong to no game"
    if 2 * min(strays) < strays[EMPTY]:
        likelier = digits[np.argmin(strays)]
        raise UnknownLayoutError(f"{found}; its empty cells seem to be {likelier}, where this format has {digits[0]}")
    if strays[EMPTY]:
        print(printable(f"note: {found}, and play no part"), file=sys.stderr)


def _q_row(line: str, is_first: bool) -> Row:
    quoted = _Q_BOARD.sub(r'"\1"', line)  # so that its commas part no columns
    board, *fields = list(dropwhile(_BEFORE_A_BOARD.fullmatch, cells_of(quoted))) or [""]
    cells = [cell.strip() for cell in board[1:-1].split(",")] if _Q_BOARD.fullmatch(board) else []
    if len(cells) != 9 or not set(cells) <= {"0", "1", "2"}:
        raise ValueError('should start with nine cells of 0, 1 or 2, like "[0, 2, 0, 1, 0, 0, 0, 0, 0]"')
    while fields and not fields[-1]:  # empty columns on the right
        fields.pop()
    if len(fields) != 9:
        raise ValueError(f"should have nine values after the board, not {len(fields)}")
    if is_first:  # pandas takes it for a header, and tells equal headings apart as 0.0, 0.0.1, 0.0.2
        fields = _without_copy_numbers(fields)
    return tuple(map(int, cells)), tuple(map(_number, fields))


def _without_copy_numbers(fields: list[str]) -> list[str]:
    plain: list[str] = []
    for field in fields:
        original, _, copy = field.rpartition(".")
        # Only after a float's own point: 0.1 beside 0 is a number in its own right.
        is_copy = re.search("[.e]", original) and original in plain and copy == str(plain.count(original))
        plain.append(original if is_copy else field)
    return plain


def _td_row(line: str) -> Row:
    match = _TD_ROW.fullmatch(line)
    digits = match["digits"] if match else ""
    if ":" not in line:  # a spreadsheet drops the leading zeros of a position that has a column to itself
        digits = digits.zfill(9)
    if not match or not re.fullmatch("[012]{9}", digits):
        raise ValueError("should be nine digits of 0, 1 or 2, a colon and a value, like 221202222:0.5")
    value = match["value"].rstrip(' \t,;"').lstrip(' "')
    return tuple(map(_TD_DIGITS.index, digits)), (_number(value),)


def _number(text: str) -> float:
    try:
        # With two separators it is a spreadsheet's misreading of a decimal point, and fails here.
        value = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{text.strip()[:40]!r} should be a number")
    return value


def q_csv_lines(table: ActionTable) -> Iterator[str]:
    for board, values in zip(decode(table.keys, 9).tolist(), table.entries.tolist(), strict=True):
        yield ",".join([f'"{board}"', *map(repr, values)])


def td_text_lines(table: PositionTable) -> Iterator[str]:
    for board, value in zip(decode(table.keys, 9).tolist(), table.entries.tolist(), strict=True):
        yield "".join(_TD_DIGITS[cell] for cell in board) + f":{value!r}"


def _opinions(player: Player) -> tuple[np.ndarray, np.ndarray]:
    """The open boards on which it has an opinion, as it sees them, and its values (NaN if none)."""
    boards = np.concatenate(list(open_boards(CLASSIC)))
    values = np.where(boards == EMPTY, player.values(boards), np.nan)
    known = ~np.isnan(values).all(axis=1)
    return as_seen_by(side_to_move(boards), boards)[known], values[known]


def as_action_table(player: Player) -> ActionTable:
    if isinstance(player, ActionTable):
        return player
    boards, values = _opinions(player)
    # It never takes a move that it has no value for, so those rank last.
    values = np.where(np.isnan(values), np.nanmin(values, axis=1, keepdims=True) - 1, values)
    return ActionTable.of(CLASSIC, encode(boards), np.where(boards == EMPTY, values, 0))


def as_position_table(player: Player) -> PositionTable:
    """A position that several moves lead to gets the highest of their values."""
    boards, values = _opinions(player)
    known = ~np.isnan(values)
    keys, values = encode(after_each_move(boards, np.full(len(boards), AGENT, np.uint8)))[known], values[known]
    best = np.full(3**CLASSIC.cells, np.nan)
    np.fmax.at(best, keys, values)
    if isinstance(player, PositionTable):
        best[player.keys] = player.entries  # including those after the opponent's moves
    keys = np.flatnonzero(~np.isnan(best))
    return PositionTable.of(CLASSIC, keys, best[keys])
