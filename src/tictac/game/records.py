"""Games as people write them down: move lists, Piskvork's PSQ, SGF, and what `tictac play` prints."""

import re
from collections.abc import Sequence
from contextlib import suppress
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from tictac.core.errors import InputError
from tictac.game.board import EMPTY, OPEN, O, X, empty_boards, from_text, outcomes, play
from tictac.game.cell_names import cell_names, coordinates
from tictac.game.game import CLASSIC, Game
from tictac.game.notation import parse_board, parse_size

USUAL_IN_A_ROW = 5  # where a record gives only the size of its board

_COORDINATE = re.compile(r"[a-z]\d{1,2}(?!\d)", re.IGNORECASE)
_BETWEEN_MOVES = r"""\s,;\[\]"'"""
_MOVE_NUMBER = re.compile(r"(?<![\w.])\d+[.)]")
_PSQ_HEADER = re.compile(r"\s*Piskvorky\s+(\d+)\s*x\s*(\d+)", re.IGNORECASE)
_PSQ_MOVE = re.compile(r"\s*(\d+)\s*,\s*(\d+)\s*,\s*-?\d+\s*")
_SGF_START = re.compile(r"\s*\(\s*;")
_SGF_TOKEN = re.compile(r"([A-Z]+)\s*((?:\[(?:\\.|[^\]\\])*\]\s*)+)|(\))", re.DOTALL)  # a property, or a line's end
_TRANSCRIPT = re.compile(r"You are [XO]\. Type")


class Record(NamedTuple):
    """X made the first of the moves, on an empty board."""

    game: Game
    moves: tuple[int, ...]
    players: tuple[str, str] | None = None  # X and O
    forfeited_by: int | None = None  # X or O

    def boards(self) -> np.ndarray:
        """Before the first move, and after each: (moves + 1, cells)."""
        boards = [empty_boards(self.game)]
        for cell in self.moves:
            boards.append(play(boards[-1], np.array([cell])))
        return np.concatenate(boards)


def starts_a_record(line: str, game: Game | None = None) -> bool:
    """Whether it can only be the first line of one. A list of cells' numbers might be a board too."""
    words = re.findall(f"[^{_BETWEEN_MOVES}]+", _MOVE_NUMBER.sub(" ", line))
    is_a_move_list = bool(words) and all(not _COORDINATE.sub("", word) for word in words)
    if len(words) == (game or CLASSIC).cells and words in (sorted(words), sorted(words, key=lambda word: word[::-1])):
        return False  # the header of a table with a column for each cell, such as a1 to c3
    return is_a_move_list or any(start.match(line) for start in (_PSQ_HEADER, _SGF_START, _TRANSCRIPT))


def names_its_board(text: str) -> bool:
    return bool(_PSQ_HEADER.match(text) or _SGF_START.match(text))


def parse_record(text: str, game: Game | None = None) -> Record:
    """PSQ and SGF know their board, and any `game` has to agree with it. The others are of `game`, or else of 3×3."""
    if _PSQ_HEADER.match(text):
        record = _psq(text, game)
    elif _SGF_START.match(text):
        record = _sgf(text, game)
    elif _TRANSCRIPT.search(text):
        record = _transcript(text, game or CLASSIC)
    else:
        record = Record(game or CLASSIC, _move_list(text, game or CLASSIC))
    require_legal(record)
    return record


def parse_game_record(text: str, game: Game | None) -> Record:
    """The same where only a game will do, and a user may have brought a board instead."""
    with suppress(InputError):
        return parse_record(text, game)
    try:
        parse_board(text, game or CLASSIC)
    except InputError:
        return parse_record(text, game)  # which says what is wrong with it
    raise InputError("this is a board, which does not show the order of its moves; tictac judge takes boards")


def split_records(text: str) -> list[str]:
    """Each line of move lists is a game of its own, unless the moves are numbered or each line has only one."""
    lines = [line for line in text.splitlines() if line.strip(" ,;\t")]
    is_one_game = (
        any(start.match(text.lstrip()) for start in (_PSQ_HEADER, _SGF_START, _TRANSCRIPT))
        or _MOVE_NUMBER.search(text)
        or all(len(_COORDINATE.findall(line)) == 1 for line in lines)
    )
    return [text] if is_one_game else lines


def parse_position(text: str, game: Game | None, digits: str | None = None) -> tuple[Game, str, bool]:
    """A board, or the end of a game's record. Also whether it was a record, in which X began."""
    if not starts_a_record(text.strip().partition("\n")[0], game):
        try:
            return game or CLASSIC, parse_board(text, game or CLASSIC, digits), False
        except InputError:
            numbers = re.findall(f"[^{_BETWEEN_MOVES}]+", text)
            are_cells = all(re.fullmatch(r"0|[1-9]\d{0,2}", each) for each in numbers)
            if digits or not (numbers and are_cells and len(set(numbers)) == len(numbers)):
                raise
    record = parse_record(text, game)
    return record.game, "".join(".OX"[mark] for mark in record.boards()[-1]), True


def require_legal(record: Record) -> None:
    names = cell_names(record.game)
    for number, cell in enumerate(record.moves):
        if cell in record.moves[:number]:
            raise InputError(f"move {number + 1}: {names[cell]} is already taken")
    (ended,) = np.nonzero(outcomes(record.game, record.boards())[:-1] != OPEN)
    if len(ended):
        raise InputError(f"on {record.game} the game is over after move {ended[0]}, but there are {len(record.moves)}")


def as_sgf(record: Record, result: int, comment: str) -> str:
    """`result` is X, O or TIE. The property RU has the board in our own words."""
    game, letters = record.game, ascii_lowercase
    winner = {X: "B+", O: "W+"}.get(result, "0")
    properties = {
        "FF": "4",
        "GM": "4",
        "CA": "UTF-8",
        "SZ": str(game.cols) if game.rows == game.cols else f"{game.cols}:{game.rows}",
        "RU": f"{game.rows}x{game.cols}x{game.in_a_row}" if game.in_a_row else "qubic",
        **dict(zip(("PB", "PW"), record.players or (), strict=False)),
        "RE": f"{winner}F" if record.forfeited_by else winner,
        "GC": comment,
    }
    escaped = {name: re.sub(r"[\]\\]", r"\\\g<0>", value) for name, value in properties.items()}
    moves = (
        f";{'BW'[turn % 2]}[{letters[cell % game.cols]}{letters[cell // game.cols]}]"
        for turn, cell in enumerate(record.moves)
    )
    return "(;" + "".join(f"{name}[{value}]" for name, value in escaped.items()) + "\n" + "".join(moves) + ")\n"


def _move_list(text: str, game: Game) -> tuple[int, ...]:
    cells = {
        name: cell for names in (coordinates(game), map(str, range(game.cells))) for cell, name in enumerate(names)
    }
    words = re.findall(f"[^{_BETWEEN_MOVES}]+", _MOVE_NUMBER.sub(" ", text).lower())
    # Coordinates need nothing between them, as in h8i9.
    moves = [move for word in words for move in ([word] if _COORDINATE.sub("", word) else _COORDINATE.findall(word))]
    if not moves:
        raise InputError("there are no moves; write them like h8 i9, or as the numbers of their cells")
    for number, move in enumerate(moves, 1):
        if move not in cells:
            raise InputError(
                f"move {number}: {move[:20]!r} is no cell of {game}; for another board, give it like --board 15x15x5"
            )
    return tuple(cells[move] for move in moves)


def _psq(text: str, asked_for: Game | None) -> Record:
    """A header, and then x,y,milliseconds for each move, counted from 1. Any other line ends the moves."""
    header, *lines = filter(str.strip, text.splitlines())
    cols, rows = map(int, _PSQ_HEADER.findall(header)[0])
    game, places = _board_of_size(rows, cols, asked_for), []
    for number, line in enumerate(lines):
        move = _PSQ_MOVE.fullmatch(line)
        if not move:
            if any(map(_PSQ_MOVE.fullmatch, lines[number:])) and re.match(r"\s*\d+\s*,", line):
                raise InputError(f"move {number + 1}: {line[:20]!r} should be x,y,milliseconds")
            break
        places.append((int(move[1]) - 1, int(move[2]) - 1))
    return Record(game, _cells_at(places, game))


def _sgf(text: str, asked_for: Game | None) -> Record:
    """Its main line, which is all that comes before the first closing bracket."""
    about, places = dict[str, str](), list[tuple[int, int]]()
    for name, values, end in _SGF_TOKEN.findall(text):
        if end:
            break
        value = re.sub(r"\\(.)", r"\1", values.strip()[1:-1], flags=re.DOTALL)
        if name in ("AB", "AW", "AE"):
            raise InputError("this SGF places stones that are no moves; give the board as a diagram instead")
        if name not in ("B", "W"):
            about.setdefault(name, value)
        elif name != "BW"[len(places) % 2] or not re.fullmatch("[a-z]{2}", value):
            raise InputError(f"move {len(places) + 1}: black should begin, and the sides take turns without a pass")
        else:
            places.append((ascii_lowercase.index(value[0]), ascii_lowercase.index(value[1])))
    else:
        raise InputError("this SGF is cut short")
    if about.get("GM", "4") != "4":
        raise InputError(f"this SGF is of another game: its GM is {about['GM'][:20]}, and gomoku's is 4")
    game = _board_of_sgf(about, asked_for)
    players = (about["PB"], about["PW"]) if "PB" in about and "PW" in about else None
    forfeited_by = {"B+F": O, "B+T": O, "W+F": X, "W+T": X}.get(about.get("RE", "")[:3])
    return Record(game, _cells_at(places, game), players, forfeited_by)


def _board_of_sgf(about: dict[str, str], asked_for: Game | None) -> Game:
    if re.fullmatch(r"\d+x\d+x\d+|qubic", about.get("RU", "")):
        game = parse_size(about["RU"])
        if asked_for not in (None, game):
            raise InputError(f"this game was played on {game}, not on {asked_for}")
        return game
    size = re.fullmatch(r"\s*(\d{1,3})(?::(\d{1,3}))?\s*", about.get("SZ", ""))
    if not size:
        return asked_for or _board_of_size(15, 15, None)  # as the format has it for gomoku
    return _board_of_size(int(size[2] or size[1]), int(size[1]), asked_for)


def _board_of_size(rows: int, cols: int, asked_for: Game | None) -> Game:
    if asked_for and (asked_for.rows, asked_for.cols) != (rows, cols):
        raise InputError(f"this game was played on {rows}×{cols}, not on {asked_for}")
    return asked_for or parse_size(f"{rows}x{cols}x{min(rows, cols, USUAL_IN_A_ROW)}")


def _cells_at(places: Sequence[tuple[int, int]], game: Game) -> tuple[int, ...]:
    """`places` are (column, row), from 0."""
    for number, (col, row) in enumerate(places, 1):
        if not (0 <= col < game.cols and 0 <= row < game.rows):
            raise InputError(f"move {number} lies outside the board of {game.rows}×{game.cols}")
    return tuple(row * game.cols + col for col, row in places)


def _transcript(text: str, game: Game) -> Record:
    """Each board that it shows has up to two more marks than the last: the person's, and then the agent's."""
    shown = []
    for paragraph in re.split(r"\n\s*\n", text):
        with suppress(InputError):
            shown.append(from_text(parse_board(paragraph, game))[0])
    if not shown:
        raise InputError(f"it shows no board of {game}; for another board, give it like --board 15x15x5")
    moves: list[int] = []
    for board in shown:
        new = [cell for cell in np.flatnonzero(board != EMPTY).tolist() if cell not in moves]
        mover = O if len(moves) % 2 else X
        new.sort(key=lambda cell: board[cell] != mover)
        if board[new].tolist() != [mover, X + O - mover][: len(new)]:
            raise InputError(f"a board is missing after move {len(moves)}")
        moves += new
    return Record(game, tuple(moves))
