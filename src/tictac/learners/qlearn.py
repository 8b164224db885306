"""Tabular Q-learning against an opponent whose reply is part of the step.

Q(s, a) += rate · (r + discount · max Q(s′, ·) − Q(s, a)). See Watkins and Dayan, "Q-learning" (1992). The setting is
that of Heiko Hotz's tutorial, https://github.com/marshmellow77/tictactoe-q. `_train`, at the end, is the algorithm.

The kernels call each other, so they share this file: numba's cache would miss a change in another.
"""

from typing import Literal, NamedTuple

import numpy as np
from numba import njit
from pydantic import Field

from tictac.agents.tables import ActionTable, mover_keys
from tictac.core.settings import Number, Settings
from tictac.game.board import OPEN, TIE, O, X, place_values
from tictac.game.positions import Positions

_VERSIONS = 20  # in the pool, evenly spaced over the training
_WON, _DRAWN, _LOST = -1, -2, -3  # negative, so that one number is either a row of the table or a result


class QSettings(Settings):
    episodes: int = Field(ge=1, le=10**12)
    learning_rate: float = Field(gt=0, le=1)
    discount: float = Field(ge=0, le=1)
    epsilon: float = Field(ge=0, le=1)
    epsilon_decay: float = Field(gt=0, le=1)
    epsilon_min: float = Field(ge=0, le=1)
    win_reward: Number
    draw_reward: Number
    loss_reward: Number
    opponent: Literal["random", "latest", "pool"]
    start_from: str | None


class _Rules(NamedTuple):
    """The rules as look-up tables, so that the kernel never builds a board or searches for a line.

    A position is its code, in a game that X began. A set of free cells is a mask with a bit per cell.
    """

    row_of_code: np.ndarray  # (codes,): its row of the table if open; otherwise _WON (by the last mover) or _DRAWN
    place_values: np.ndarray  # (cells,): what a mark of 1 in each cell adds to the code
    free_cells: np.ndarray  # (masks, cells): the free cells in rising order


class _Memory(NamedTuple):
    q: np.ndarray  # (open positions, cells)
    best: np.ndarray  # each row's best legal cell; -1 until it is first met
    random_state: np.ndarray  # (1,), like epsilon: arrays, so that the kernel can change them for its next call
    epsilon: np.ndarray
    rivals: np.ndarray  # (versions, open positions): `best` as it was earlier, or is now. Empty for random play


class QLearner:
    def __init__(self, positions: Positions, settings: QSettings, seed: int, start: ActionTable | None = None) -> None:
        self.positions, self.settings, self.episodes = positions, settings, 0
        self._open = np.flatnonzero(positions.outcomes == OPEN)
        cells = positions.shape.cells
        rows = np.zeros(3**cells, np.int32)
        rows[positions.codes] = np.where(positions.outcomes == TIE, _DRAWN, _WON)
        rows[positions.codes[self._open]] = np.arange(len(self._open))
        is_free = np.arange(1 << cells)[:, None] >> np.arange(cells) & 1  # (masks, cells)
        free_cells = np.argsort(-is_free, axis=1, kind="stable").astype(np.uint8)
        self._rules = _Rules(rows, place_values(cells).astype(np.int64), free_cells)
        best = np.full(len(self._open), -1, np.int8)
        self._memory = _Memory(
            q=np.zeros((len(self._open), cells)),
            best=best,
            random_state=np.array([seed], np.uint64),
            epsilon=np.array([settings.epsilon]),
            rivals=best[None] if settings.opponent == "latest" else best[None][:0],
        )
        if start is not None:
            self._adopt(start)

    def _adopt(self, table: ActionTable) -> None:
        for moves in self.positions.backwards():
            values = table.values(moves.boards)
            known = ~np.isnan(values[:, 0])
            rows = self._rules.row_of_code[self.positions.codes[moves.ids[known]]]
            self._memory.q[rows] = values[known]
            self._memory.best[rows] = np.where(moves.legal, values, -np.inf)[known].argmax(axis=1)

    def train(self, episodes: int) -> np.ndarray:
        """Play on, and count the wins, draws and losses along the way."""
        s = self.settings
        rewards = np.array([s.win_reward, s.draw_reward, s.loss_reward])
        rates = s.learning_rate, s.discount, s.epsilon_decay, s.epsilon_min
        counts, end = np.zeros(3, np.int64), self.episodes + episodes
        spacing = -(-s.episodes // _VERSIONS) if s.opponent == "pool" else end + 1
        while self.episodes < end:
            if s.opponent == "pool" and self.episodes % spacing == 0:
                self._memory = self._memory._replace(rivals=np.vstack([self._memory.rivals, self._memory.best]))
            step = min(end - self.episodes, spacing - self.episodes % spacing)
            counts += _train(self._rules, self._memory, step, rewards, *rates)
            self.episodes += step
        return counts

    def table(self) -> ActionTable:
        met = np.flatnonzero(self._memory.best >= 0)
        keys = mover_keys(self.positions.boards(self._open[met]))
        s = self.settings
        against = "random play" if s.opponent == "random" else "itself"
        meaning = (
            f"The reward that it expects against {against}: {s.win_reward:g} for a win, {s.draw_reward:g} for a draw "
            f"and {s.loss_reward:g} for a loss, times {s.discount:g} for each further turn. Every move starts at 0."
        )
        return ActionTable.of(self.positions.shape, keys, self._memory.q[met], meaning=meaning)


@njit(inline="always")
def _next_random(state: np.uint64) -> tuple[np.uint64, np.int64, np.int64]:
    """SplitMix64: the new state and two numbers below 2³². numpy's generator would halve the speed."""
    state += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return state, np.int64(mixed >> np.uint64(32)), np.int64(mixed & np.uint64(0xFFFFFFFF))


@njit(inline="always")
def _random_cell(free_cells: np.ndarray, free: int, count: int, pick: np.int64) -> int:
    """One of the `count` free cells. A product and a shift scale `pick` down from 2³², far cheaper than a remainder."""
    return int(free_cells[free, (pick * count) >> 32])


@njit(inline="always")
def _play(place: np.ndarray, code: int, free: int, mark: int, cell: int) -> tuple[int, int]:
    """The position's code and its free cells after a move: one base-3 digit is set, and one bit is cleared."""
    return code + mark * place[cell], free ^ (1 << cell)


@njit(inline="always")
def _best_cell(q: np.ndarray, row: int, free_cells: np.ndarray, free: int, count: int) -> int:
    """The free cell with the highest value. A tie goes to the lowest cell, as in the tutorial."""
    leader, highest = 0, -np.inf
    for index in range(count):
        cell = free_cells[free, index]
        if q[row, cell] > highest:
            leader, highest = cell, q[row, cell]
    return leader


@njit(inline="always")
def _rivals_cell(best: int, chance: np.int64, epsilon: float, at_random: int) -> int:
    """A version of the agent explores as the agent does, and moves at random in a position that it has not met."""
    return at_random if best < 0 or chance < epsilon * 2.0**32 else int(best)


@njit(cache=True)
def _train(
    rules: _Rules,
    memory: _Memory,
    episodes: int,
    rewards: np.ndarray,  # for a win, a draw and a loss
    rate: float,
    discount: float,
    decay: float,
    epsilon_min: float,
) -> np.ndarray:
    row_of_code, place, free_cells = rules
    q, best, rivals = memory.q, memory.best, memory.rivals
    state, epsilon = memory.random_state[0], memory.epsilon[0]
    counts = np.zeros(3, np.int64)
    for _ in range(episodes):
        # The empty board: code 0, every bit of `free` set, and `count` free cells.
        code, free, count, mark = 0, (1 << len(place)) - 1, len(place), X
        state, coin, pick = _next_random(state)
        version = coin % len(rivals) if len(rivals) else -1  # the coin's low bits are still unused
        if coin >= 2**31:  # the opponent starts, so the agent is O
            opening = _random_cell(free_cells, free, count, pick)
            if version >= 0:
                state, chance, _ = _next_random(state)
                opening = _rivals_cell(rivals[version, row_of_code[0]], chance, epsilon, opening)
            code, free = _play(place, code, free, X, opening)
            count, mark = count - 1, O
        row = row_of_code[code]
        while row >= 0:
            if best[row] < 0:  # met for the first time: all values are 0, so the lowest cell leads
                best[row] = free_cells[free, 0]

            # 1. The agent moves: at random with chance ε, otherwise to its best cell.
            state, chance, pick = _next_random(state)
            explores = chance < epsilon * 2.0**32
            action = _random_cell(free_cells, free, count, pick) if explores else int(best[row])
            code, still_free = _play(place, code, free, mark, action)
            following = row_of_code[code]

            # 2. If the game goes on, the opponent replies.
            if following >= 0:
                state, chance, pick = _next_random(state)
                reply = _random_cell(free_cells, still_free, count - 1, pick)
                if version >= 0:
                    reply = _rivals_cell(rivals[version, following], chance, epsilon, reply)
                code, still_free = _play(place, code, still_free, X + O - mark, reply)
                following = row_of_code[code]
                following = _LOST if following == _WON else following  # the last mover was the opponent

            # 3. What the move turned out to be worth: discount · max Q(s′, ·), or the reward at the end.
            if following >= 0:
                target = discount * q[following, max(best[following], 0)]  # an unmet row is all zero
            else:
                result = -1 - following  # _WON, _DRAWN and _LOST as 0, 1 and 2
                target = rewards[result]
                counts[result] += 1

            # 4. Learn. Storing the best cell now saves searching for it in steps 1 and 3.
            q[row, action] += rate * (target - q[row, action])
            best[row] = _best_cell(q, row, free_cells, free, count)
            row, free, count = following, still_free, count - 2
        epsilon = max(epsilon * decay, epsilon_min)
    memory.random_state[0], memory.epsilon[0] = state, epsilon
    return counts
