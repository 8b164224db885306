"""What an agent function may return: a cell, several cells, a probability per cell, or a value per cell."""

import math
import reprlib
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from tictac.core.errors import InputError

_FOR_VALUES = "for action values, pass returns_values=True, or write RETURNS_VALUES = True in its file"
_SHORT = reprlib.Repr()
_SHORT.maxlist = _SHORT.maxtuple = 9
_SHORT.maxstring = _SHORT.maxother = 60
_SUM_TOLERANCE = 0.05  # so that 0.33 three times will do


class AgentError(InputError):
    """The agent itself is at fault."""


class NoFixedPolicyError(AgentError):
    """One answer of such an agent is a sample, and says little about what it would do next time."""


def weights_in(answer: Any, board: str) -> dict[int, float]:
    """How likely the answer makes each cell that it may take, up to a factor."""
    if type(answer) is int and 0 <= answer < len(board) and board[answer] == ".":
        return {answer: 1}
    free = [cell for cell, mark in enumerate(board) if mark == "."]
    plain = _plain(answer)
    try:
        chances = {cell: chance for cell, chance in _by_cell(plain, len(board)).items() if chance != 0}
        if not chances or not all(_is_whole(cell) and cell in free for cell in chances):
            if isinstance(plain, list) and len(plain) == 2 and isinstance(answer, tuple):
                raise ValueError(f"the empty cells are {free}. A cell is one number, not (row, column)")
            raise ValueError(f"the empty cells are {free}")
        _require_probabilities(list(chances.values()))
    except ValueError as error:
        raise AgentError(
            f"on {board} the agent chose {shown(answer if isinstance(answer, tuple) else plain)}; {error}"
        ) from None
    return {int(cell): float(chance) for cell, chance in chances.items()}


def pair_in(answer: Any, board: str, cols: int) -> dict[int, float]:
    """The same for (row, column), or for several of those."""
    plain = _plain(answer)
    pairs = plain if isinstance(plain, list) and plain and isinstance(plain[0], list) else [plain]
    free = [list(divmod(cell, cols)) for cell, mark in enumerate(board) if mark == "."]
    if not all(pair in free for pair in pairs):
        empty = ", ".join(map(str, map(tuple, free)))
        raise AgentError(f"on {board} the agent chose {shown(answer)}; the empty cells, as (row, column), are {empty}")
    return {int(row * cols + col): 1 for row, col in pairs}


def values_in(answer: Any, board: str) -> dict[int, float]:
    """Its value for each empty cell that has one. Those of the taken cells play no part."""
    values = _plain(answer)
    while isinstance(values, list) and values and all(isinstance(row, list) for row in values):
        values = [value for row in values for value in row]  # a grid, or a network's batch of one
    if isinstance(values, list) and len(values) == len(board):
        values = dict(enumerate(values))
    given = [(cell, values.get(cell)) for cell, mark in enumerate(board) if mark == "." and isinstance(values, dict)]
    found = {cell: float(value) for cell, value in given if isinstance(value, Real) and math.isfinite(value)}
    if not found:
        raise AgentError(
            f"on {board} the agent gave {shown(answer)}; that should be a finite value for each empty cell"
        )
    return found


def shown(value: object) -> str:
    return " ".join(_SHORT.repr(value).split())


def _plain(answer: Any) -> Any:
    """Arrays, tensors, sets and generators as Python's own numbers, lists and dicts."""
    if hasattr(answer, "tolist"):
        return answer.tolist()
    if isinstance(answer, Mapping):
        return {_plain(cell): _plain(chance) for cell, chance in answer.items()}
    return [_plain(item) for item in answer] if isinstance(answer, Iterable) and not isinstance(answer, str) else answer


def _by_cell(answer: Any, cells: int) -> dict[Any, Any]:
    if isinstance(answer, dict):
        # A mapping to anything but numbers is a collection of cells.
        return answer if all(isinstance(chance, Real) for chance in answer.values()) else dict.fromkeys(answer, 1)
    if not isinstance(answer, list):
        return {answer if isinstance(answer, Real) else None: 1}
    if len(answer) == 1 and isinstance(answer[0], list):  # a network's batch of one
        return _by_cell(answer[0], cells)
    if not all(isinstance(item, Real) for item in answer):
        return {}
    if len(answer) == cells and (set(answer) <= {0, 1} or not all(map(_is_whole, answer))):
        return dict(enumerate(answer))
    return dict.fromkeys(answer, 1)


def _is_whole(number: Any) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)


def _require_probabilities(chances: list[float]) -> None:
    """Anything else is likely to be values, and moving in proportion to those is not what their author means."""
    if not all(0 < chance < math.inf for chance in chances):
        raise ValueError(f"a probability should be from 0 to 1; {_FOR_VALUES}")
    if len(set(chances)) > 1 and abs(sum(chances) - 1) > _SUM_TOLERANCE:
        raise ValueError(f"probabilities should add up to 1, not {sum(chances):g}; {_FOR_VALUES}")
