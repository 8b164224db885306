"""Boards and games as the subcommands get them."""

import re
import sys
from pathlib import Path

from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.text_files import read_text
from tictac.game.game import Game
from tictac.game.notation import counts_rows_upward


def typed_or_read(given: str) -> str:
    """The argument itself, or the text of the file that it names, where - is standard input."""
    if given == "-":
        with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as file:
            return file.read()
    if given and exists(given):
        return read_text(Path(given))
    if re.fullmatch(r"[^\n\[]*\.(txt|sgf|psq|csv)", given, re.IGNORECASE):
        raise InputError(f"{given}: no such file")
    return given


def who_began(first: str, is_a_record: bool) -> str:
    if is_a_record and first != "X":
        raise InputError("--first is for boards; the first move of a game's record is always X's")
    return first


def note_other_row_numbers(text: str, game: Game) -> None:
    if counts_rows_upward(text, game):
        print(
            "note: the diagram numbers its rows from the bottom, and the answer numbers them from the top",
            file=sys.stderr,
        )
