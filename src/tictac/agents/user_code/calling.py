"""Giving an agent's function a board in the form that it was written for, and reading its answer.

A worker imports this, and starts ten times as fast without numpy. So that is imported only where an agent needs it.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from tictac.agents.user_code.answers import AgentError, pair_in, shown, values_in, weights_in
from tictac.agents.user_code.convention import Convention

AgentFunction = Callable[..., Any]
AGENT_NAMES = {"X": "player_1", "O": "player_2"}  # as in PettingZoo
_TOLD = ("rows", "cols", "in_a_row", "seconds")  # a function gets these by name, if it has such parameters


class Layout(NamedTuple):
    """As much of a game as a function is told."""

    rows: int
    cols: int
    in_a_row: int | None
    seconds: float = 10  # for an answer
    is_timed: bool = False  # whether the user has asked for so many seconds a move


class Struct(dict):
    """Kaggle's agents read both `obs.board` and `obs["board"]`."""

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(key)
        return self[key]


def side_to_move_on(board: str) -> str:
    return "XO"[(len(board) - board.count(".")) % 2]


class Caller:
    def __init__(self, function: AgentFunction, convention: Convention, layout: Layout) -> None:
        self.function, self.convention, self.layout = function, convention, layout
        self._parameters, self._told = _positional_parameters(function), _told(function, layout)
        first = self._parameters[0] if self._parameters and convention.style == "tictac" else ""
        self.takes_batches = convention.batch or first in ("boards", "observations", "images")
        self.sees_images = convention.image_size is not None or first in ("image", "images")
        self.given: tuple[Any, ...] = ()  # in the last call

    def answers(self, boards: Sequence[str]) -> list[dict[int, float]]:
        """For each board, the weight or the value of some cells."""
        if not self.takes_batches:
            return [self._read(self._call(self._arguments(board)), board) for board in boards]
        columns = zip(*map(self._arguments, boards), strict=True)
        answers = self._call(tuple(map(_stacked, columns)))
        if not hasattr(answers, "__len__") or len(answers) != len(boards):
            raise AgentError(
                f"for {len(boards)} boards the agent gave {shown(answers)}; that should be an answer for each"
            )
        answers = answers.tolist() if hasattr(answers, "tolist") else answers
        return [self._read(answer, board) for answer, board in zip(answers, boards, strict=True)]

    def _call(self, arguments: tuple[Any, ...]) -> Any:
        self.given = arguments
        return self.function(*arguments, **self._told)

    def _read(self, answer: Any, board: str) -> dict[int, float]:
        if self.convention.returns_values:
            return values_in(answer, board)
        return (
            pair_in(answer, board, self.layout.cols) if self.convention.style == "cs50" else weights_in(answer, board)
        )

    def _arguments(self, board: str) -> tuple[Any, ...]:
        (rows, cols, in_a_row), side = self.layout[:3], side_to_move_on(board)
        if self.convention.style == "cs50":
            marks = [None if mark == "." else mark for mark in board]
            return ([marks[start : start + cols] for start in range(0, len(board), cols)],)
        if self.convention.style == "kaggle":
            obs = Struct(board=[".XO".index(mark) for mark in board], mark=".XO".index(side), remainingOverageTime=60)
            obs["step"] = len(board) - board.count(".")
            seconds = self.layout.seconds if self.layout.is_timed else 1
            limits = {"episodeSteps": len(board) + 1, "actTimeout": seconds, "agentTimeout": 60, "runTimeout": 1200}
            return (obs, Struct(rows=rows, columns=cols, inarow=in_a_row, **limits))[: len(self._parameters) or 2]
        # Otherwise the names of its parameters say what it is written for.
        match self._parameters:
            case [only] if "board" in only:
                return (board,)
            case ["image" | "images"]:
                return (self._observe(board)["observation"],)
            case [_]:
                return (self._observe(board),)
            case [first, "agent"] if first.startswith("obs"):
                return self._observe(board), AGENT_NAMES[side]
            case [first, "mask" | "masks" | "action_mask"] if first.startswith(("obs", "image")):
                return tuple(self._observe(board).values())
            case ["image" | "images", _]:
                return self._observe(board)["observation"], side
        return board, side

    def _observe(self, board: str) -> dict[str, Any]:
        """As the environments do. The planes are int8 (rows, cols, 2): the mover's marks, and then the other side's."""
        import numpy as np

        marks, order = np.frombuffer(board.encode(), "S1"), [b"X", b"O"][:: 1 if side_to_move_on(board) == "X" else -1]
        if self.sees_images:
            seen = self._draw_image(board)
        else:
            seen = (marks[:, None] == order).astype(np.int8).reshape(*self.layout[:2], 2)
        return {"observation": seen, "action_mask": (marks == b".").astype(np.int8)}

    @cached_property
    def _draw_image(self) -> Callable[[str], Any]:
        import numpy as np

        from tictac.agents.board_images import BoardImages
        from tictac.game.board import from_text

        images, rng = BoardImages(*self.layout[:2], self.convention.image_size or None), np.random.default_rng()
        return lambda board: images.draw(from_text(board), rng)[0]


def _stacked(column: Sequence[Any]) -> Any:
    """One argument of each call, as the argument of one call for them all."""
    if isinstance(column[0], dict) and "observation" in column[0]:
        return {key: _stacked([each[key] for each in column]) for key in column[0]}
    if not hasattr(column[0], "shape"):
        return list(column)
    import numpy as np

    return np.stack(column)


def _told(function: AgentFunction, layout: Layout) -> dict[str, Any]:
    """A default for `seconds` is its author's time for thinking, and stays unless the user asks for another."""
    try:
        parameters = inspect.signature(function).parameters
    except ValueError:
        return {}
    told = {name: getattr(layout, name) for name in _TOLD if name in parameters}
    if "seconds" in told and not layout.is_timed and parameters["seconds"].default is not inspect.Parameter.empty:
        del told["seconds"]
    return told


def _positional_parameters(function: AgentFunction) -> list[str]:
    """Those that get an argument. After an observation, one with a default is left to it."""
    try:
        found = [each for each in inspect.signature(function).parameters.values() if each.name not in _TOLD]
    except ValueError:  # compiled code may not say
        return []
    if any(each.kind == each.VAR_POSITIONAL for each in found):
        return []
    names = [each.name for each in found if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)][:2]
    if len(names) == 2 and names[0].startswith("obs") and found[1].default is not found[1].empty:
        return (
            names if names[1] in ("agent", "mask", "action_mask", "side") or names[1].startswith("conf") else names[:1]
        )
    return names
