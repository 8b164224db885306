"""What an agent function may return: a cell, several cells, or a probability per cell."""

import math
import reprlib
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from tictac.core.errors import InputError

_SUM_TOLERANCE = 0.05  # so that 0.33 three times will do


class AgentError(InputError):
    """The agent itself is at fault."""


def weights_in(answer: Any, board: str) -> list[float]:
    """How likely the answer makes each cell, up to a factor."""
    free = [cell for cell, mark in enumerate(board) if mark == "."]
    plain = _plain(answer)
    try:
        chances = {cell: chance for cell, chance in _by_cell(plain, len(board)).items() if chance != 0}
        if not chances or not all(_is_whole(cell) and cell in free for cell in chances):
            pair = isinstance(plain, list) and len(plain) == 2 and isinstance(answer, tuple)
            raise ValueError(f"the empty cells are {free}" + pair * ". A cell is one number, not (row, column)")
        _require_probabilities(list(chances.values()))
    except ValueError as error:
        shown = " ".join(reprlib.repr(answer if isinstance(answer, tuple) else plain).split())
        raise AgentError(f"on {board} the agent chose {shown}; {error}") from None
    return [float(chances.get(cell, 0)) for cell in range(len(board))]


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
        raise ValueError("a probability should be from 0 to 1; for values, return the cells with the highest")
    if len(set(chances)) > 1 and abs(sum(chances) - 1) > _SUM_TOLERANCE:
        raise ValueError(
            f"probabilities should add up to 1, not {sum(chances):g}; for values, return the cells with the highest"
        )
