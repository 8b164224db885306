import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import line_game, tictac
from tictac.api import InputError
from tictac.game.line_notation import parse_game


def joined(lines, inner, outer):
    return outer.join(inner.join(map(str, line)) for line in lines)


def numbered(lines, first):
    return [[number, *line] for number, line in enumerate(lines, first)]


SPELLINGS = {
    "spaces and commas": lambda lines: joined(lines, " ", ", "),
    "tight commas between the lines": lambda lines: joined(lines, " ", ","),
    "commas and spaces": lambda lines: joined(lines, ",", " "),
    "two kinds of comma": lambda lines: joined(lines, ",", ", "),
    "semicolons": lambda lines: joined(lines, ", ", "; "),
    "dashes": lambda lines: joined(lines, "-", ", "),
    "lists": str,
    "Python": lambda lines: f"# My game (v2)\nLINES = {tuple(map(tuple, lines))}",
    "JSON": lambda lines: json.dumps({"lines": lines}, indent=2),
    "a title with brackets": lambda lines: "Winning lines (0-5)\n\n" + joined(lines, " ", "\n"),
    "comments": lambda lines: "# 7 8\n" + joined(lines, " ", "  # top [9]\n"),
    "a header": lambda lines: "c1;c2;c3\r\n" + joined(lines, ";", ";\r\n;;\r\n"),
    "row numbers": lambda lines: "line,a,b,c\n" + joined(numbered(lines, 1), ",", "\n"),
    "pandas": lambda lines: ",0,1,2\n" + joined(numbered(lines, 0), ",", ".0\n"),
    "an empty first column": lambda lines: "".join(f",{joined([line], ',', '')}\n" for line in lines),
    "deleted rows": lambda lines: "Line;a;b;c\n" + joined([[3 * n, *line] for n, line in enumerate(lines)], ";", "\n"),
    "decimals": lambda lines: "line,a,b,c\n" + joined(numbered(lines, 1), ".0,", ".0\n"),
    "a title with a comma": lambda lines: "Lines, by row\n" + joined(lines, ",", "\n"),
    "a padded title": lambda lines: ",My game,\n" + joined(lines, ",", "\n"),
    "a numbered list": lambda lines: "".join(f"{n}. {joined([line], ' ', '')}\n" for n, line in enumerate(lines, 1)),
}
LINE = st.sets(st.integers(0, 15), min_size=3, max_size=3).map(sorted).map(tuple)
GAMES = st.lists(LINE, min_size=2, max_size=8, unique=True).map(lambda lines: list(map(list, lines)))


@pytest.mark.parametrize("spelling", SPELLINGS)
@given(lines=GAMES)
def test_every_spelling_gives_the_same_game(spelling, lines):
    assert parse_game(SPELLINGS[spelling](lines), 16) == line_game(16, lines)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("1,0,2,3\n2,3,4,5\n3,0,1,5", "cells or the numbers of the rows"),
        ("a,b,c,line\n0,4,8,1\n3,4,5,2", "seems to number the rows"),
        ("line,a,b,c\n,0,4,8\n2,3,4,5", "seems to number the rows"),
        ("0, 1,2 3", "unclear where one line ends"),
        ("[[0, 1], [1, 2]]\n2 3", "'2 3' is not a line"),
        ("0,1,2\n2,#REF!,4", "is not a line"),
        ("Line A: 0 1 2\n2 3 4", "is not a line"),
    ],
)
def test_what_is_ambiguous_is_refused(typed, message):
    with pytest.raises(InputError, match=message):
        parse_game(typed)


def test_a_first_line_that_looks_like_the_header_of_pandas_is_kept():
    lines = [[0, 1, 2], [2, 3, 4], [0, 4, 5], [1, 3, 5]]
    assert parse_game(",0,1,2\n,2,3,4\n,4,5,0\n,1,3,5") == line_game(6, lines)


def test_the_command_shows_what_it_read_and_names_a_missing_file():
    assert tictac("game", "0,1,2 3,4,5").stdout.startswith("A game of 6 cells, with the lines 0-1-2, 3-4-5.")
    assert "lines.txt: no such file" in tictac("game", "lines.txt", check=False).stderr
