"""The positions that the games of a match start from.

From the empty board, two agents that never pick at random would play one game over and over.
"""

import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from tictac.core.errors import InputError
from tictac.core.paths import SHIPPED
from tictac.core.seeds import derive_seed
from tictac.core.text_files import read_text
from tictac.game.board import OPEN, O, X, outcomes
from tictac.game.game import Game
from tictac.game.records import Record, parse_record, require_legal
from tictac.game.symmetry import automorphisms
from tictac.solver.choice import solver_for
from tictac.solver.interface import LOSS, WIN, Budget

Opening = tuple[int, ...]  # its moves

_CANDIDATES = 12  # for each opening, of which the most even is taken
_MOST_MOVES, _PATIENCE = 6, 50
_BUDGET = Budget(nodes=100, megabytes=10)
_SHOWS_OFFSETS = re.compile(r"(^|[ ,])-\d|^\d+,\d+, +\d+,\d+")  # a negative number, or pairs


def balanced_openings(game: Game, seed: int) -> Iterator[Opening]:
    """A few random marks each, after which the shipped network sees the least advantage, and no short proof finds one.

    None is a mirror image of another. They end when a small board has no more.
    """
    from tictac.agents.alphazero_file import load_alphazero  # numba takes a second to import

    action_values = load_alphazero(SHIPPED / "alphazero.safetensors", game).network.action_values(game)
    rng, solver = np.random.default_rng(derive_seed(seed, "openings")), solver_for(game, _BUDGET)
    orders, seen, failures = automorphisms(game), set[bytes](), 0

    def name_of(board: np.ndarray) -> bytes:
        return min(board[order].tobytes() for order in orders)

    while failures < _PATIENCE:
        candidates = [_random_opening(game, rng) for _ in range(_CANDIDATES)]
        boards = np.array([_board_after(game, moves) for moves in candidates])
        rows = np.flatnonzero((outcomes(game, boards) == OPEN) & [name_of(board) not in seen for board in boards])
        if not len(rows):
            failures += 1
            continue
        advantages = np.abs(action_values(boards[rows]).max(axis=1)).round(2)  # which machines then agree on
        rows = rows[np.argsort(advantages, kind="stable")]
        # On a board that the first player wins, every one may be decided. Playing it from both seats is still fair.
        row = next((row for row in rows if solver.results(boards[[row]])[0] not in (WIN, LOSS)), rows[0])
        seen.add(name_of(boards[row]))
        failures = 0
        yield candidates[row]


def generate_openings(game: Game, count: int, seed: int) -> list[Opening]:
    """A longer list starts with the shorter one."""
    openings = list(islice(balanced_openings(game, seed), count))
    if len(openings) < count:
        raise InputError(f"{game} has only {len(openings)} different openings, enough for {2 * len(openings)} games")
    return openings


def read_openings(path: Path, game: Game) -> list[Opening]:
    """A line for each: a list of moves, or as Gomocup has them, x,y from the middle with a space between the pairs."""
    lines = {
        number: line.partition("#")[0].strip(" ,;\t") for number, line in enumerate(read_text(path).split("\n"), 1)
    }
    lines = {number: line for number, line in lines.items() if line}
    if not lines:
        raise InputError(f"{path}: holds no opening; write one on each line, like h8 i9")
    are_offsets = any(map(_SHOWS_OFFSETS.search, lines.values()))
    openings, first_lines = [], dict[bytes, int]()
    for number, line in lines.items():
        try:
            record = _from_offsets(line, game) if are_offsets else parse_record(line, game)
            board = record.boards()[-1:]
            if outcomes(game, board)[0] != OPEN:
                raise InputError("this game is already over")
            if first_lines.setdefault(board.tobytes(), number) != number:
                raise InputError(f"it repeats line {first_lines[board.tobytes()]}, and would only repeat its games")
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        openings.append(record.moves)
    return openings


def _from_offsets(line: str, game: Game) -> Record:
    numbers = re.split(r"[\s,;]+", line)
    if len(numbers) % 2 or not all(re.fullmatch(r"-?\d{1,9}", number) for number in numbers):
        raise InputError("other lines have pairs x,y from the middle of the board, and so should this one")
    offsets = np.array(numbers, int).reshape(-1, 2)
    cols, rows = (offsets + [game.cols // 2, game.rows // 2]).T
    if min(cols.min(), rows.min()) < 0 or cols.max() >= game.cols or rows.max() >= game.rows:
        raise InputError(f"a move lies outside the board of {game.rows}×{game.cols}")
    record = Record(game, tuple((rows * game.cols + cols).tolist()))
    require_legal(record)
    return record


def _random_opening(game: Game, rng: np.random.Generator) -> Opening:
    """Near one another and anywhere on the board, since beside an edge the first move is worth less."""
    most = min(_MOST_MOVES, max(1, math.isqrt(game.cells)))
    length = rng.integers((most + 1) // 2, most + 1)
    rows, cols = np.divmod(np.arange(game.cells), game.cols)
    middle = rng.integers(game.cells)
    nearness = np.exp(-np.hypot(rows - rows[middle], cols - cols[middle]) / 1.5)
    return tuple(rng.choice(game.cells, length, replace=False, p=nearness / nearness.sum()).tolist())


def _board_after(game: Game, moves: Opening) -> np.ndarray:
    board = np.zeros(game.cells, np.uint8)
    board[list(moves[::2])], board[list(moves[1::2])] = X, O
    return board
