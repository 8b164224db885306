"""Boards on standard input: one per line, or each drawn over several lines."""

import re
import sys
from collections.abc import Iterable, Iterator

from tictac.core.errors import InputError
from tictac.game.board import Shape
from tictac.game.notation import parse_board

Line = tuple[int, str]  # its number and its text


def boards_in(lines: Iterable[str], shape: Shape, digits: str | None) -> Iterator[Line]:
    """Each board as soon as it is whole. A line that is none comes too, so that it is refused by its number."""

    def is_board(text: str) -> bool:
        try:
            return bool(parse_board(text, shape, digits))
        except InputError:
            return False

    def together_or_apart(block: list[Line]) -> list[Line]:
        if len(block) > 1 and is_board(drawn := "\n".join(text for _, text in block)):
            return [(block[0][0], drawn)]
        return [(number, text) for number, text in block if text.strip(" ,;\t")]

    block: list[Line] = []  # lines that may add up to a drawn board
    for number, text in _after_headings(lines):
        whole = bool(text.strip(" -_")) and is_board(text)  # a line of dashes may be a rule instead
        if whole or not text:
            yield from together_or_apart(block)
            block = []
        if whole or (text.isspace() and len(text) == shape.cells and not block):
            yield number, text
        elif text:
            block.append((number, text))
    yield from together_or_apart(block)


def _after_headings(lines: Iterable[str]) -> Iterator[Line]:
    started = False
    for number, line in enumerate(lines, 1):
        text = line.rstrip("\r\n")
        words = re.sub("positive|negative|true|false|none|null|array|tensor|[xob]", "", text.lower())
        if not started and sum(map(str.isalpha, words)) > 2:  # more than a slip of the finger
            print(f"note: line {number} is taken for a heading: {text[:60]!r}", file=sys.stderr)
        else:
            started |= bool(text.strip(" ,;\t"))
            yield number, text
