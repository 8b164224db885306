"""A player that is a user's function."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import nullcontext

import numpy as np

from tictac.agents.player import FORFEIT, Evaluation, UsersPlayer, as_chances
from tictac.agents.user_code.answers import NoFixedPolicyError
from tictac.agents.user_code.calling import AgentFunction, Caller
from tictac.agents.user_code.extreme_draws import Generators
from tictac.agents.user_code.process import USUAL_OPTIONS, CodeOptions
from tictac.core.clock import charging_its_sleep, work_seconds
from tictac.game.board import EMPTY, draw_cells, to_text
from tictac.game.game import Game

# A question is put again while that is cheap: so many times at most, for so many answers, and for so long.
_MOST_REPEATS, _REPEATED_ANSWERS, _SECONDS_FOR_REPEATS = 30, 500, 1.0


class AskedPlayer(UsersPlayer):
    """A player that is code of someone else's, of which we know only its answers."""

    draws_numbers = has_new_seeds = returns_values = sees_images = False
    forfeits = False  # whether a board on which it fails gets no weights, instead of raising an error

    @abstractmethod
    def ask(self, boards: np.ndarray, draws: str = "") -> np.ndarray:
        """Its weights or values (n, cells). `draws` is "lowest" or "highest" for random numbers at that extreme."""

    def forget(self) -> None:
        """Start it afresh, if that can be done."""

    @property
    def scale(self) -> str:
        if self.returns_values:
            return "The action values that it returned. It plays the highest."
        return "What it returned: its probability for each cell, or 1 for each cell that it named."

    def values(self, boards: np.ndarray) -> np.ndarray:
        return self.ask(boards)

    def evaluate(self, boards: np.ndarray) -> Evaluation:
        answers = self.ask(boards)
        return Evaluation(self._weights_of(answers), answers, ~np.isnan(answers), has_values=self.returns_values)

    def choices(self, boards: np.ndarray) -> np.ndarray:
        return self.weights_once(boards) > 0

    def act(self, boards: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """It is asked once, so it may pick at random by itself."""
        weights = self.weights_once(boards)
        return np.where(weights.any(axis=1), draw_cells(weights, rng), FORFEIT)

    def weights(self, boards: np.ndarray) -> np.ndarray:
        start, weights = work_seconds(), self.weights_once(boards)
        if self.sees_images:
            raise NoFixedPolicyError("it observes images, which are drawn at random")
        for again in self._asked_again(boards, start):
            self._require_same(boards, weights, again)
            if self.has_new_seeds:
                raise NoFixedPolicyError("it picks at random, or could, with a new generator or seed for each answer")
        equal = ((weights == 0) | (weights == weights.max(axis=1, keepdims=True))).all()
        return weights > 0 if equal else weights

    def confirm(self, boards: np.ndarray, weights: np.ndarray) -> None:
        """That it gives those weights after a fresh start too, when it is asked in the opposite order."""
        self.forget()
        self._require_same(boards, weights, self.weights_once(boards[::-1])[::-1])

    def as_array(self, boards: np.ndarray, answers: Sequence[dict[int, float]]) -> np.ndarray:
        """Raises ValueError unless each answer is a possible one for its board."""
        array, rows = np.full(boards.shape, np.nan), np.repeat(np.arange(len(boards)), list(map(len, answers)))
        array[rows, [cell for each in answers for cell in each]] = [
            value for each in answers for value in each.values()
        ]
        given = ~np.isnan(array)
        is_possible = (boards == EMPTY) & np.isfinite(array) & ((array > 0) | self.returns_values)
        if not (self.forfeits or given.any(axis=1).all()) or (given & ~is_possible).any():
            raise ValueError
        return array if self.returns_values else np.nan_to_num(array)

    def weights_once(self, boards: np.ndarray, draws: str = "") -> np.ndarray:
        return self._weights_of(self.ask(boards, draws))

    def _weights_of(self, answers: np.ndarray) -> np.ndarray:
        if not self.returns_values:
            return answers
        return (answers == np.fmax.reduce(answers, axis=1, keepdims=True)).astype(float)  # which passes over NaN

    def _asked_again(self, boards: np.ndarray, start: float) -> Iterator[np.ndarray]:
        for repeat in range(np.clip(_REPEATED_ANSWERS // len(boards), 1, _MOST_REPEATS)):
            if repeat and work_seconds() - start > _SECONDS_FOR_REPEATS:
                break
            yield self.weights_once(boards[::-1])[::-1]
        for draws in ("lowest", "highest") if self.draws_numbers else ():
            yield self.weights_once(boards, draws)

    def _require_same(self, boards: np.ndarray, weights: np.ndarray, again: np.ndarray) -> None:
        chances = [as_chances(each) for each in (weights, again)]
        changed = boards[np.abs(chances[0] - chances[1]).max(axis=1) > 1e-5]
        if len(changed):
            raise NoFixedPolicyError(f"on {to_text(changed[0])} it picks at random, or by what it was asked before")


class FunctionPlayer(AskedPlayer):
    """In this process. Its exceptions reach the caller as they are."""

    def __init__(self, game: Game, function: AgentFunction, options: CodeOptions = USUAL_OPTIONS) -> None:
        super().__init__(game)
        self._caller = Caller(function, options.convention, options.layout(game))
        self.returns_values, self.sees_images = options.convention.returns_values, self._caller.sees_images
        self._generators, self._is_watching = Generators(), False

    def weights(self, boards: np.ndarray) -> np.ndarray:
        self._is_watching = True  # for random numbers, which costs too much to do in a game
        try:
            return super().weights(boards)
        finally:
            self._is_watching = False

    def ask(self, boards: np.ndarray, draws: str = "") -> np.ndarray:
        texts, answers = to_text(boards).tolist(), []
        with charging_its_sleep(), self._generators.watching() if self._is_watching else nullcontext():
            for batch in [texts] if self._caller.takes_batches else ([text] for text in texts):
                with self._generators.at_their_extreme(draws == "highest") if draws else nullcontext():
                    answers += self._caller.answers(batch)
        self.draws_numbers, self.has_new_seeds = bool(self._generators.used), self._generators.has_new_seeds
        return self.as_array(boards, answers)
