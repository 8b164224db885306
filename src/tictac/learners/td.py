"""Temporal-difference learning, TD(0), of afterstate values against a random opponent.

After each move, V(s) += alpha · (V(s′) − V(s)). See Sutton and Barto, "Reinforcement Learning: An Introduction" (2018),
section 1.5. The experiment follows "Reinforcement Learning for Tic-Tac-Toe", http://www.lwebzem.com/cgi-bin/ttt/ttt.html.
"""

from typing import Annotated, Literal, NamedTuple

import numpy as np
from numba import njit
from pydantic import Field

from tictac.agents.player import AGENT, OPPONENT, as_seen_by
from tictac.agents.tables import PositionTable
from tictac.core.settings import Number, Settings
from tictac.game.board import OPEN, TIE, O, X, encode, place_values
from tictac.game.positions import Positions

_GAMES_AT_ONCE = 10**6
GOING_ON, WON, DRAWN, LOST = range(4)


class TdRules(Settings):
    """What the page leaves unsaid."""

    starts: Literal["coin", "agent"]
    epsilon_decay: float = Field(ge=0, le=1)  # in game n, ε is this to the power n ...
    epsilon_min: float = Field(ge=0, le=1)  # ... but never below this
    initial_value: Number
    draw_value: Number
    updates: Literal["every_ply", "own_moves"]
    carry_over: bool  # whether a game's last position is updated toward the next game's first


class TdAgentSettings(Settings):
    alpha: float = Field(gt=0, le=1)
    games: list[Annotated[int, Field(ge=1, le=10**10)]] = Field(min_length=1)


class _Rules(NamedTuple):
    coin: bool
    epsilon_decay: float
    epsilon_min: float
    draw_value: float
    every_ply: bool
    carry_over: bool


class TdLearner:
    def __init__(self, positions: Positions, rules: TdRules, seed: int) -> None:
        self.game, self.games = positions.shape, 0
        self._rules = _Rules(
            coin=rules.starts == "coin",
            every_ply=rules.updates == "every_ply",
            **rules.model_dump(exclude={"starts", "updates", "initial_value"}),
        )
        self._results = view_results(positions)
        self._values = np.full(len(self._results), rules.initial_value)
        self._met = np.zeros(len(self._results), bool)
        self._rng = np.random.default_rng(seed)
        self._default, self._previous = rules.initial_value, -1
        self._meaning = (
            "The result that it expects after the move, against random play: 1 for a win, 0 for a loss and "
            f"{rules.draw_value:g} for a draw. Every position starts at {rules.initial_value:g}."
        )

    def train(self, alphas: np.ndarray) -> np.ndarray:
        """Play one game per step size, and say which were won."""
        arrays = self._values, self._met, self._results, place_values(self.game.cells)
        won, self._previous = _train(*arrays, self._rules, alphas, self.games, self._previous, self._rng)
        self.games += len(alphas)
        return won

    def train_until(self, games: int, alpha: float) -> None:
        """Play on at one step size, in portions, so that memory does not grow with the number of games."""
        while self.games < games:
            self.train(np.full(min(games - self.games, _GAMES_AT_ONCE), alpha))

    def table(self) -> PositionTable:
        keys = np.flatnonzero(self._met)
        return PositionTable.of(self.game, keys, self._values[keys], self._default, self._meaning)


def view_results(positions: Positions) -> np.ndarray:
    """For every code of a board as the agent sees it: GOING_ON, WON, DRAWN or LOST."""
    results = np.full(3**positions.shape.cells, GOING_ON, np.uint8)
    finished = np.flatnonzero(positions.outcomes != OPEN)
    boards, ends = positions.boards(finished), positions.outcomes[finished]
    for seat in (X, O):
        codes = encode(as_seen_by(np.full(len(boards), seat), boards))
        results[codes] = np.select([ends == seat, ends == TIE], [WON, DRAWN], LOST)
    return results


@njit(cache=True)
def _best_index(values: np.ndarray, code: int, steps: np.ndarray, rng: np.random.Generator) -> int:
    """Which step leads to the highest value, with ties broken at random."""
    chosen, highest, ties = 0, -np.inf, 0
    for index, step in enumerate(steps):
        value = values[code + AGENT * step]
        if value > highest:
            chosen, highest, ties = index, value, 1
        elif value == highest:
            ties += 1
            if rng.random() * ties < 1:
                chosen = index
    return chosen


@njit(cache=True)
def _train(
    values: np.ndarray,
    met: np.ndarray,
    results: np.ndarray,
    place: np.ndarray,
    rules: _Rules,
    alphas: np.ndarray,
    games_before: int,
    previous: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, int]:
    won = np.zeros(len(alphas), np.bool_)
    for played, alpha in enumerate(alphas):
        epsilon = max(rules.epsilon_decay ** (games_before + played), rules.epsilon_min)
        agent_moves = not rules.coin or rng.random() < 0.5
        code, free, count = 0, place.copy(), len(place)
        if not rules.carry_over:
            previous = -1
        while results[code] == GOING_ON:
            # 1. Move: the agent greedily, but at random with chance ε; the opponent always at random.
            if agent_moves and rng.random() >= epsilon:
                index = _best_index(values, code, free[:count], rng)
            else:
                index = int(rng.random() * count)
            code += free[index] * (AGENT if agent_moves else OPPONENT)
            count -= 1
            free[index] = free[count]

            # 2. A finished position gets its true value when it is first met.
            result = results[code]
            if result != GOING_ON and not met[code]:
                values[code] = 1 if result == WON else 0 if result == LOST else rules.draw_value
            met[code] = True

            # 3. Learn: the earlier position's value moves toward the later one's.
            if rules.every_ply or agent_moves or (result != GOING_ON and result != LOST):
                if previous >= 0:
                    values[previous] += alpha * (values[code] - values[previous])
                previous = code
            agent_moves = not agent_moves
        if results[code] == LOST and not rules.every_ply:
            previous = -1  # nothing is learned from a loss, not even by way of the next game
        won[played] = results[code] == WON
    return won, previous
