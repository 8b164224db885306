"""Boards on standard input: one per line, or each drawn over several lines.

Lines before the first board that are mostly words, or the numbers of the columns, are headings. After them a line
that is a whole board stands for itself, unless it could be a row or a rule of a drawing. The lines in between, up to
an empty one, have to add up to drawn boards. A line of nothing but separators is an empty row, unless an earlier board
has shown that an empty field is an empty cell.
"""

import re
import sys
from collections.abc import Iterable, Iterator

from tictac.core.errors import InputError
from tictac.core.text_tables import Line, cells_of, split_headings
from tictac.game.game import Game
from tictac.game.notation import LONGEST, is_a_row_of_column_names, is_part_of_a_drawing, parse_board
from tictac.game.records import starts_a_record

_SEPARATORS = " ,;\t"
_BETWEEN_WORDS = re.compile(r"""[\s,;|/"'()\[\]]+""")
_CELLS = re.compile(r"[xobwe._-]+|-?[0-2](\.0*)?|[012]{9,16}|none|null")


def boards_in(lines: Iterable[str], game: Game, digits: str | None) -> Iterator[Line]:
    """Each board as soon as it is whole. What is none comes too, so that it is refused by the number of its line."""

    def is_board(text: str) -> bool:
        try:
            return bool(parse_board(text, game, digits))
        except InputError:
            return False

    def drawings(block: list[Line]) -> list[Line] | None:
        """The block as drawn boards, one after the other, if all of it is."""
        found: list[Line] = []
        if len(block) > 1 and is_board(_joined(block)):  # perhaps a list that runs over many lines
            return [(block[0][0], _joined(block))]
        start = 0
        while start < len(block):
            # With a frame and rules, with rules, with a frame, with the names of the columns, and bare.
            heights = (2 * game.rows + 1, 2 * game.rows - 1, game.rows + 2, game.rows + 1, game.rows)
            pieces = (block[start : start + height] for height in heights if start + height <= len(block))
            piece = next((piece for piece in pieces if is_board(_joined(piece))), None)
            if not piece:
                return None
            found.append((piece[0][0], _joined(piece)))
            start += len(piece)
        return found

    def resolved(block: list[Line]) -> list[Line]:
        found = drawings(block)
        if found is not None:
            return found
        widths = [len("".join(text.split())) for _, text in block]
        if game.cols > 4 and abs(len(block) - game.rows) <= 2 and all(abs(width - game.cols) <= 4 for width in widths):
            return [(block[0][0], _joined(block))]  # a large diagram with a slip in it, which gets one line
        lines = [(number, text) for number, text in block if text.strip(_SEPARATORS) or text == " " * game.cells]
        if len({is_board(text) for _, text in lines if is_part_of_a_drawing(text, game)}) > 1:
            return [(block[0][0], _joined(block))]  # a drawing with a slip in it, whose rules are no boards either
        return lines

    block: list[Line] = []
    has_empty_fields = False  # whether its boards leave an empty cell's field empty, as in x,,o
    headings, rows, _ = split_headings(lines, lambda text: _is_heading(text, game))
    for number, text in headings:
        print(f"note: line {number} is taken for a heading: {text[:60]!r}", file=sys.stderr)
    for number, text in rows:
        stands_alone = not is_part_of_a_drawing(text, game) and is_board(text)
        if not text.strip(_SEPARATORS):  # a spreadsheet saves an empty row like this
            stands_alone &= has_empty_fields
        elif stands_alone:
            fields = cells_of(text)
            has_empty_fields |= len(fields) == game.cells and "" in fields and "|" not in text
        if stands_alone or not text:
            yield from resolved(block)
            block = []
        if stands_alone:
            yield number, text
        elif text:
            block.append((number, text))
    yield from resolved(block)


def _joined(block: list[Line]) -> str:
    return "\n".join(text for _, text in block)


def _is_heading(text: str, game: Game) -> bool:
    if is_a_row_of_column_names(text, game) or starts_a_record(text, game):
        return False
    words = [word for word in _BETWEEN_WORDS.split(text[:LONGEST].lower()) if word]
    counting = [[str(first + cell) for cell in range(game.cells)] for first in (0, 1)]
    if words[: game.cells] in counting and re.search("[,;\t]", text):
        return True
    cells = sum(1 if word[-1].isdigit() and len(word) < 9 else len(word) for word in words if _CELLS.fullmatch(word))
    others = [
        word for word in words if not _CELLS.fullmatch(word) and not re.fullmatch(r"(\w+\.)?(array|tensor)", word)
    ]
    # More than a slip of the finger in the first row of a drawing.
    is_wordy = len(others) > 2 or sum(letter.isalpha() and letter not in "xow" for letter in "".join(others)) > 2
    return is_wordy and bool(re.search(r"[^\W\d]", "".join(others))) and 2 * cells < game.cells
