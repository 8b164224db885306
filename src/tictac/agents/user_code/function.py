"""A player written as a plain function."""

import inspect
import time
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from tictac.agents.observation import AGENT_NAMES, observe
from tictac.agents.player import Player, draw_cells
from tictac.agents.user_code.answers import AgentError, weights_in
from tictac.agents.user_code.extreme_draws import Generators
from tictac.game.board import EMPTY, SYMBOLS, X, to_text

AgentFunction = Callable[..., Any]
EXTREMES = ("lowest", "highest")  # of the random numbers that it is given

# Every question is put twice, and then again while that is cheap.
_MOST_REPEATS, _SECONDS_FOR_REPEATS = 30, 0.2


class PicksAtRandomError(AgentError):
    """One answer of such a function is a sample, and says little about what it would do next time."""


class AskedPlayer(Player):
    """A player that is code of someone else's, of which we know only its answers."""

    scale = "What it returned: its probability for each cell, or 1 for each cell that it named."
    is_slow = True

    @abstractmethod
    def values(self, boards: np.ndarray) -> np.ndarray:
        """Ask once about each board."""

    @abstractmethod
    def values_under_extreme_draws(self, boards: np.ndarray) -> Iterator[np.ndarray]:
        """If it has drawn random numbers: its answers when they are as low as can be, and then as high."""

    def choices(self, boards: np.ndarray) -> np.ndarray:
        return self.values(boards) > 0

    def weights(self, boards: np.ndarray) -> np.ndarray:
        weights = self.values(boards)
        for again in chain(self._repeats(boards), self.values_under_extreme_draws(boards)):
            if len(changed := boards[~np.isclose(again, weights, atol=1e-6).all(axis=1)]):
                raise PicksAtRandomError(
                    f"on {to_text(changed[0])} it picks at random, or by what it was asked before, so no one answer is "
                    "its policy; return all the cells that it picks among, or a probability for each"
                )
        equal = ((weights == 0) | (weights == weights.max(axis=1, keepdims=True))).all()
        return weights > 0 if equal else weights

    def act(self, boards: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """It is asked once, so it may pick at random by itself."""
        return draw_cells(self.values(boards), rng)

    def _repeats(self, boards: np.ndarray) -> Iterator[np.ndarray]:
        start = time.monotonic()
        for _ in range(_MOST_REPEATS):
            yield self.values(boards)
            if time.monotonic() - start > _SECONDS_FOR_REPEATS:
                return


@dataclass(frozen=True, eq=False)
class FunctionPlayer(AskedPlayer):
    function: AgentFunction
    generators: Generators = field(default_factory=Generators)

    def values(self, boards: np.ndarray) -> np.ndarray:
        self.generators.before_a_batch()
        answers = [self.answer(board) for board in boards]
        self.generators.after_a_batch()
        return np.reshape(answers, boards.shape)

    def values_under_extreme_draws(self, boards: np.ndarray) -> Iterator[np.ndarray]:
        for draws in EXTREMES if self.generators.used else ():
            yield np.reshape([self.answer(board, draws) for board in boards], boards.shape)

    def answer(self, board: np.ndarray, draws: str = "") -> list[float]:
        """`draws` is one of EXTREMES, or empty to leave the random generators alone."""
        marks = board.tolist()
        text, side = "".join([SYMBOLS[mark] for mark in marks]), X - (len(marks) - marks.count(EMPTY)) % 2
        with self.generators.at_their_extreme(draws == "highest") if draws else nullcontext():
            return weights_in(self.function(*self._arguments(board, text, side)), text)

    def _arguments(self, board: np.ndarray, text: str, side: int) -> tuple[Any, ...]:
        """The names of its parameters say what it is written for."""
        match self._parameters:
            case [only] if "board" in only:
                return (text,)
            case [_]:
                return (observe(self.game, board, side),)
            case [first, "agent"] if first.startswith("obs"):
                return observe(self.game, board, side), AGENT_NAMES[side]
            case [first, "mask" | "action_mask"] if first.startswith("obs"):
                return tuple(observe(self.game, board, side).values())
        return text, SYMBOLS[side]

    @cached_property
    def _parameters(self) -> list[str]:
        """Those that get an argument. After an observation, one with a default is left to it."""
        try:
            found = list(inspect.signature(self.function).parameters.values())
        except ValueError:  # compiled code may not say
            return []
        if any(each.kind == each.VAR_POSITIONAL for each in found):
            return []
        names = [each.name for each in found if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)][:2]
        if len(names) == 2 and names[0].startswith("obs") and found[1].default is not found[1].empty:
            return names if names[1] in ("agent", "mask", "action_mask", "side") else names[:1]
        return names
