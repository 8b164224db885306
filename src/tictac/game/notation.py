"""Boards as people type, print and store them.

A text is read in two steps. It is first cut into one word per cell, by whichever layout fits. The words are then
given their meaning together, since a digit may be a mark, an empty cell or the cell's own number.
"""

import re
from collections.abc import Iterable, Iterator
from string import ascii_lowercase
from typing import Any

from tictac.core.errors import InputError
from tictac.core.settings import validate
from tictac.game.game import CLASSIC, MAX_SIDE, QUBIC, Game

LONGEST, _PER_CELL = 2000, 20  # characters of one board, or on a large one so many for each cell

_EMPTY_WORDS = {"", ".", "_", "-", "·", "E", "EMPTY", "NONE", "NULL"}
_STONES = {"B": "X", "W": "O", "●": "X", "○": "O"}  # black moves first
# A last column of words, such as UCI's `positive`.
_CLASS_COLUMN = re.compile(
    r"""
    [,;\t\ ] ["']?
    (?! (none|null|empty|[xobwe_]+) \b )     # but no cell, nor a row of them
    [^\W\d_] [^\W\d]+ (\ [^\W\d]+)*
    ["']? [\s,;]* $
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LIST_ITEM = re.compile(r"""  "([^"]*)" | '([^']*)' | ([^\s,;()\[\]]+)  """, re.VERBOSE)
_INNERMOST_LIST = re.compile(r"[\[(]([^()\[\]]*)[\])]")
_ARRAY_WRAPPING = re.compile(r"^\s*(np\.|torch\.)?(array|tensor)|,\s*dtype=[^)]*")
_RULE = re.compile(r"[-+=_|\s─-╿]*[-=_─━═][-+=_|\s─-╿]*")  # the range is that of the box-drawing characters
_BARS = "|│┃║"
_BETWEEN_CELLS = re.compile(f"[{_BARS},;\t]")
_PADDED_CELL = re.compile(r"\s*(\S|\d{2,3}|_._)?\s*")  # underscores stand for the rule below it
_SEPARATORS = re.compile(rf"[\s/,;{_BARS}]+")
_NUMBER = re.compile(r"([+-]?\d{1,3})(\.0*)?", re.ASCII)
_KEYPAD = (7, 8, 9, 4, 5, 6, 1, 2, 3)


def parse_size(text: str) -> Game:
    """`4x4x3` as 4 rows, 4 columns and 3 in a row. Without the last, that is the shorter side. Or `qubic`."""
    if text.strip().lower() == "qubic":
        return QUBIC
    found = re.fullmatch(r"(\d{1,3})[x×](\d{1,3})(?:[x×](\d{1,3}))?", "".join(text.lower().split()))
    if not found:
        raise InputError(f"board = {text!r}: should be rows x columns x marks in a row, such as 4x4x3, or qubic")
    rows, cols = int(found[1]), int(found[2])
    return validate("board", {"rows": rows, "cols": cols, "in_a_row": int(found[3] or min(rows, cols))}, Game)


def looks_like_a_board(text: str) -> bool:
    """Whether it is meant for one, right or wrong, rather than for a file's name or a heading."""
    return not re.search(r"[acdf-np-vyz]", re.sub("none|null|empty", "", _without_wrapping(text[:LONGEST]).lower()))


def is_part_of_a_drawing(line: str, game: Game) -> bool:
    """Whether it could be a rule, or one row of cells with bars or padding around them."""
    if len(line) > LONGEST:
        return False
    cells = re.split(f"[{_BARS}]", line)
    is_row = len(cells) in (game.cols, game.cols + 2) and all(map(_PADDED_CELL.fullmatch, cells))
    return is_row or bool(_RULE.fullmatch(line) or re.fullmatch(f"( . ){{{game.cols}}}", line))


def parse_board(text: str | Iterable[Any], game: Game = CLASSIC, digits: str | None = None) -> str:
    """`xo./.x./..o` and the like as 'XO..X...O'. `digits` says what numbers stand for: see `parse_digits`."""
    if not isinstance(text, str):  # lists and arrays are read as they print
        text = str([row.tolist() if hasattr(row, "tolist") else row for row in text])
    meanings = None if digits is None else parse_digits(digits)
    try:
        # A spreadsheet may save thousands of empty columns.
        longest = max(LONGEST, _PER_CELL * game.cells)
        short = text if len(text) <= longest else text.rstrip(" ,;\t\r\n")
        if len(short) > longest:
            raise ValueError(f"a board has {game.cells} cells, and at most {longest:,} characters")
        bare = _without_coordinates(short, game) or _without_wrapping(short)
        return _marks(_without_stones(list(map(_plain, _cut(bare, game)))), meanings)
    except ValueError as error:
        raise InputError(f"{text if len(text) <= 200 else text[:200] + '…'!r}: {error}") from None


def parse_cells(text: str, count: int) -> str:
    """The position of a game that has no rows: a letter per cell, with any separators."""
    words = _without_stones([_plain(letter) for letter in _SEPARATORS.sub("", text)])
    if len(words) != count or not set(words) <= set("XO."):
        raise InputError(f"{text!r}: a position of this game is {count} of X, O and . for empty")
    return "".join(words)


def parse_digits(digits: str) -> dict[str, str]:
    """`.XO` for what 0, 1 and 2 stand for, or pairs like `-1=.,0=O,1=X`."""
    pairs = [pair.split("=") for pair in digits.split(",")] if "=" in digits else []
    pairs = pairs or [[str(number), letter] for number, letter in enumerate(digits.replace(",", ""))]
    meanings = {
        _plain(pair[0]): _plain(pair[-1]).replace("B", ".")
        for pair in pairs
        if len(pair) == 2 and _NUMBER.fullmatch(pair[0].strip())
    }
    if len(pairs) != 3 or sorted(meanings.values()) != sorted(".OX"):
        raise InputError(
            f"digits = {digits!r}: should be X, O and . in the order of 0, 1 and 2, such as .XO, "
            "or a number for each, such as -1=.,0=O,1=X"
        )
    return meanings


def is_a_row_of_column_names(line: str, game: Game) -> bool:
    """Letters from a, perhaps without i as on a Go board; or numbers from 0 or from 1."""
    words, letters = line.lower().replace("|", " ").split(), ascii_lowercase
    in_letters = "".join(words) in (letters[: game.cols], letters.replace("i", "")[: game.cols])
    return in_letters or words in ([str(first + col) for col in range(game.cols)] for first in (0, 1))


def counts_rows_upward(text: str, game: Game) -> bool:
    """Whether it is a diagram whose row 1 is at the bottom."""
    return _without_coordinates(text, game) is not None and _numbered_rows(text, game)[0][0] > 1


def _numbered_rows(text: str, game: Game) -> list[tuple[int, str]]:
    """The number and the rest of each line of a diagram that is no heading or rule, or nothing if one has no number."""
    lines = [line for line in text.splitlines() if line.strip() and not is_a_row_of_column_names(line, game)]
    rows = [re.fullmatch(r"\s*(\d{1,2})(?!\d):?(.*?)(\s+\1)?\s*", line) for line in lines if not _RULE.fullmatch(line)]
    return [(int(row[1]), row[2]) for row in rows if row] if all(rows) else []


def _without_coordinates(text: str, game: Game) -> str | None:
    """The cells of a diagram that numbers its rows, as they are shown. None if it is no such diagram."""
    rows = _numbered_rows(text, game)
    numbers, cells = [number for number, _ in rows], [_SEPARATORS.sub("", rest) for _, rest in rows]
    countings = [list(range(first, first + game.rows)) for first in (0, 1)]
    if (numbers in countings or numbers[::-1] in countings) and all(len(row) == game.cols for row in cells):
        return "\n".join(cells).replace("+", ".")  # a star point
    return None


def _without_stones(words: list[str]) -> list[str]:
    """B is black where no X or O is, and empty cells have another sign. Otherwise it is blank, as in UCI's data."""
    has_stones = not {"X", "O"} & set(words) and not set(words) <= {"B"}
    return [(_STONES if has_stones else {"B": "."}).get(word, word) for word in words]


def _without_wrapping(text: str) -> str:
    return _ARRAY_WRAPPING.sub("", _CLASS_COLUMN.sub("", text))


def _cut(text: str, game: Game) -> list[str]:
    """A word per cell. If no layout fits, the complaint is about the first that was tried."""
    layouts = list(_listed(text, game) if re.search(r"""[\[("']""", text) else _written(text, game))
    for rows in layouts:
        words = [word for row in rows for word in row]
        # All cells in one list, a list for each row, or one for each cell.
        if len(words) == game.cells and {len(row) for row in rows} in ({game.cells}, {game.cols}, {1}):
            return words
    words = [word for row in layouts[0] for word in row]
    _refuse_strays(_without_stones([_plain(word) for word in words if not _NUMBER.fullmatch(word)]))
    if len(words) != game.cells:
        larger = (
            "; for another size, give it like --board 4x4x3"
            if len(words) in (12, *(side**2 for side in range(4, MAX_SIDE + 1)))
            else ""
        )
        raise ValueError(f"a board has {game.cells} cells, not {len(words)}{larger}")
    raise ValueError(f"each of the {'three' if game.rows == 3 else game.rows} rows should have {game.cols} cells")


def _listed(text: str, game: Game) -> Iterator[list[list[str]]]:
    """Lists of Python, JSON or numpy, and quoted fields. An item is a cell, a row, or the whole board."""
    lists = [
        ["".join(item) for item in _LIST_ITEM.findall(inside)] for inside in _INNERMOST_LIST.findall(text) or [text]
    ]
    items = [item for row in lists for item in row]
    if len(items) in (1, game.rows):
        yield [list(item) for item in items]
        yield from _written("\n".join(items), game)
    yield lists


def _written(text: str, game: Game) -> Iterator[list[list[str]]]:
    """The ways to cut plain text into rows of words. Spaces are empty cells only if the board is short without them."""
    lines = _without_rules(text.splitlines(), game)
    groups = [group for group in _SEPARATORS.split("\n".join(lines)) if group]
    if len(lines) in (1, game.cells):
        yield [groups] if len(groups) == game.cells else [list(group) for group in groups]
    else:  # a row on each line
        words = [[word for word in _SEPARATORS.split(line) if word] for line in lines]
        yield [row if len(row) == game.cols else list("".join(row)) for row in words]
    if len(lines) == 1:
        yield [_fields(lines[0], game.cells)]
        # " X | O | X " is one row of a drawing, and not three rows with spaces for their empty cells.
        for between_rows in "/;," if re.fullmatch(r"\|?( . \|)+( . )?\s*", lines[0]) else "/;|,":
            yield [_fields(row, game.cols) for row in lines[0].split(between_rows)]
    elif len(lines) == game.rows:
        rows = [_fields(line, game.cols) for line in lines]
        # Editors trim the spaces that end a line. Where dots mark the empty cells, a short row is a slip instead.
        trimmed = not re.search("[._bBeE-]", "".join(lines))
        yield [row + [""] * (game.cols - len(row)) * trimmed for row in rows]


def _without_rules(lines: list[str], game: Game) -> list[str]:
    """The rows of a drawn board. Dashes may be empty cells too, so a rule is known by its place between two rows."""
    filled = [line for line in lines if line.strip()]
    for rows, rules, count in ((filled[::2], filled[1::2], -1), (filled[1::2], filled[::2], 1)):  # bare, or framed
        if len(filled) == 2 * game.rows + count and all(len(rule) > 2 and _RULE.fullmatch(rule) for rule in rules):
            return rows
    if len(filled) == game.rows + 2 and all(map(_RULE.fullmatch, (filled[0], filled[-1]))):  # a frame alone
        return filled[1:-1]
    if len(filled) in (1, game.rows) and len(lines) != game.rows:
        return filled
    return lines if len(lines) == game.rows else [line for line in lines if line]  # a row may be all spaces


def _fields(row: str, count: int) -> list[str]:
    """The cells of one row in which a space may be one."""
    framed = re.fullmatch(rf"[{_BARS}] ([^{_BARS}]{{{2 * count - 1}}}) [{_BARS}]\s*", row)
    if framed:
        row = framed[1]
    if _BETWEEN_CELLS.search(row):
        fields = _BETWEEN_CELLS.split(row)
        bordered = len(fields) == count + 2 and not (fields[0] + fields[-1]).strip()
        return [field.strip("_ ") for field in (fields[1:-1] if bordered else fields)]
    if count < 9 and re.fullmatch(f"( . ){{{count}}}", row):
        return list(row[1::3])
    spaced_out = len(row) == 2 * count - 1 and not row[1::2].strip()
    return list(row[::2] if spaced_out else row)


def _plain(word: str) -> str:
    """X, O, a dot, a whole number, or else the word itself."""
    word = word.strip().upper()
    number = _NUMBER.fullmatch(word)
    if number:
        return str(int(number[1]))
    return "." if word in _EMPTY_WORDS else word


def _marks(words: list[str], meanings: dict[str, str] | None) -> str:
    numbers = {cell: int(word) for cell, word in enumerate(words) if _NUMBER.fullmatch(word)}
    numberings = [range(len(words)), range(1, len(words) + 1), *([_KEYPAD] if len(words) == 9 else [])]
    numbered = any(all(order[cell] == number for cell, number in numbers.items()) for order in numberings)
    # Beside letters, a 0 is an empty cell unless it could be a mistyped O.
    zeros = set(numbers.values()) == {0} and ("O" in words or len(numbers) > words.count("X") + 1)
    is_explained = meanings is not None and all(word in meanings for word in words)
    if (numbered or zeros) and "." not in words and not is_explained:
        meanings = dict.fromkeys(map(str, numbers.values()), ".")
    elif len(numbers) == len(words) and meanings is None:
        meanings = _signs(words)
    marks = [(meanings or {}).get(word, word) for word in words]
    unknown = next(filter(_NUMBER.fullmatch, marks), None)
    if unknown and len(numbers) == len(words):
        raise ValueError(f"{unknown!r} is not a cell; say what each number stands for, such as --digits=-1=.,0=O,1=X")
    _refuse_strays(marks)
    return "".join(marks)


def _signs(words: list[str]) -> dict[str, str]:
    """1, -1 and 0 are X, O and empty. With no -1, more than a single 1 shows that they are some other code."""
    if set(words) <= {"0", "1", "2"} and ("2" in words or words.count("1") > 1):
        raise ValueError(
            "programs differ on what 0, 1 and 2 stand for; say so in that order, such as --digits .XO "
            '(in Python, digits=".XO") for empty, X and O, or write the letters'
        )
    return {"1": "X", "-1": "O", "0": "."}


def _refuse_strays(marks: list[str]) -> None:
    stray = next((mark for mark in marks if mark not in ("X", "O", ".")), None)
    if stray:
        raise ValueError(f"{stray!r} is not a cell; use X, O and one of . _ - for empty")
