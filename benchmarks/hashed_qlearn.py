"""The tutorial's Q-learner with a row for each position that it meets, so that it runs on any board."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit, typed, types

from tictac.agents.player import Player
from tictac.game.board import encode
from tictac.game.game import Game
from tictac.learners.qlearn import QSettings

_BYTES = 5 * 10**8  # once the table is this large, it plays at random in new positions


@dataclass(frozen=True, eq=False)
class HashedTable(Player):
    rows: Any  # by a board's code
    q: np.ndarray
    ties_to_lowest = True

    def values(self, boards: np.ndarray) -> np.ndarray:
        rows = np.array([self.rows.get(code, -1) for code in encode(boards).tolist()], int)
        return np.where(rows[:, None] >= 0, self.q[rows], np.nan)


def train_hashed(game: Game, settings: QSettings, seed: int) -> HashedTable:
    q = np.zeros((_BYTES // (4 * game.cells + 32), game.cells), np.float32)
    table, s = HashedTable(game, typed.Dict.empty(types.int64, types.int64), q), settings
    most = max(map(len, game.lines_through))
    through = np.array(
        [[game.lines[lines[index % len(lines)]] for index in range(most)] for lines in game.lines_through]
    )
    rates = s.learning_rate, s.discount, s.epsilon_decay, s.epsilon_min
    _train(table.rows, q, through, s.episodes, rates, (s.win_reward, s.draw_reward, s.loss_reward), seed)
    return table


@njit(cache=True)
def _train(rows: Any, q: np.ndarray, through: np.ndarray, episodes: int, rates: Any, rewards: Any, seed: int) -> None:
    """`through` (cells, lines, length) has the cells of the lines through each cell."""
    np.random.seed(seed)
    (rate, discount, decay, least), cells, epsilon = rates, len(through), 1.0
    board, free = np.zeros(cells, np.int64), np.arange(cells)
    for _ in range(episodes):
        board[:], code, seat, row, action, target = 0, 0, np.random.randint(2), -1, 0, float(rewards[1])
        for turn in range(cells):
            pick = np.random.randint(cells - turn)  # the first `cells - turn` of `free` are the empty cells
            if turn % 2 == seat:
                if code not in rows and len(rows) < len(q):
                    rows[code] = len(rows)
                following, best = rows[code] if code in rows else -1, 0  # noqa: SIM401 (numba types `get` as optional)
                for index in range(cells - turn if following >= 0 else 0):
                    lead = q[following, free[index]] - q[following, free[best]]
                    best = index if lead > 0 or (lead == 0 and free[index] < free[best]) else best
                if row >= 0 and following >= 0:
                    q[row, action] += rate * (discount * q[following, free[best]] - q[row, action])
                pick = best if following >= 0 and np.random.random() >= epsilon else pick
                row, action = following, free[pick]
            cell, mark, has_won = free[pick], 2 - turn % 2, False
            free[pick], free[cells - turn - 1] = free[cells - turn - 1], cell
            board[cell], code = mark, code + mark * 3**cell
            for line in range(through.shape[1]):
                is_whole = True
                for place in range(through.shape[2]):
                    is_whole &= board[through[cell, line, place]] == mark
                has_won |= is_whole
            if has_won:
                target = rewards[0] if turn % 2 == seat else rewards[2]
                break
        if row >= 0:
            q[row, action] += rate * (target - q[row, action])
        epsilon = max(epsilon * decay, least)
