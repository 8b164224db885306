"""The Gymnasium vector environment: many games in one array, a step in all of them at once."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from tictac.agents.loading import as_player
from tictac.agents.user_code.calling import AgentFunction
from tictac.agents.user_code.process import CodeOptions
from tictac.core.errors import InputError
from tictac.envs.episode import RENDER_MODES, View, opponents_weights, require_one_of
from tictac.game.board import EMPTY, OPEN, SYMBOLS, TIE, O, X, empty_boards, has_line
from tictac.game.notation import parse_size

Info = dict[str, Any]
_BLOCK = 256
_LETTERS = np.array(list(map(ord, SYMBOLS)), np.uint32)  # as numpy stores text


class _Draws:
    """Random numbers from a generator for each game. They come in blocks, since a call for each would be slow."""

    def __init__(self, games: int) -> None:
        self._generators: list[np.random.Generator | None] = [None] * games
        self._blocks, self._used = np.zeros((games, _BLOCK)), np.full(games, _BLOCK)

    def seed(self, game: int, seed: int) -> None:
        self._generators[game], self._used[game] = np_random(seed)[0], _BLOCK

    def next(self, games: np.ndarray) -> np.ndarray:
        for game in games[self._used[games] == _BLOCK].tolist():
            generator = self._generators[game] = self._generators[game] or np.random.default_rng()
            self._blocks[game], self._used[game] = generator.random(_BLOCK), 0
        used = self._used[games]
        self._used[games] = used + 1
        return self._blocks[games, used]


class TicTacVectorEnv(VectorEnv):
    """Each game is as in `TicTacEnv`. One that has ended starts again on the next step, which ignores its action."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        opponent: str | Path | AgentFunction = "random",
        *,
        board: str | None = None,
        first: str = "coin",
        observe: str = "planes",
        image_size: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        require_one_of("first", first, ["coin", "agent", "opponent"])
        self._opponent = as_player(opponent, parse_size(board) if board else None, CodeOptions(seed=None))
        self.num_envs, self._first, self._game, self.render_mode = num_envs, first, self._opponent.game, render_mode
        self._view = View(self._game, observe, image_size, render_mode)
        self.single_observation_space = self._view.space()
        self.single_action_space = gymnasium.spaces.Discrete(self._game.cells)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._boards, self._sides = empty_boards(self._game, num_envs), np.full(num_envs, X, np.uint8)
        self._marks, self._draws = np.zeros(num_envs, np.int16), _Draws(num_envs)
        self._ended: np.ndarray | None = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[np.ndarray, Info]:
        """One seed stands for that and the next ones. `options["reset_mask"]` picks the games that start again."""
        seeds = [None] * self.num_envs if seed is None else seed
        seeds = range(seeds, seeds + self.num_envs) if isinstance(seeds, int | np.integer) else seeds
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if len(seeds) != self.num_envs or mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise InputError(f"a list of seeds, and a reset_mask of booleans, should have {self.num_envs} entries")
        if self._ended is None and not mask.all():
            raise gymnasium.error.ResetNeeded("the first reset() has to be of all the games")
        games = np.flatnonzero(mask)
        for game, own_seed in enumerate(seeds):
            if mask[game] and own_seed is not None:
                self._draws.seed(game, int(own_seed))
        super().reset(seed=next((int(each) for each in seeds if each is not None), None))  # for the images
        self._ended = np.zeros(self.num_envs, bool) if self._ended is None else self._ended & ~mask
        self._start(games)
        return self._observe(mask)

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        if self._ended is None:
            raise gymnasium.error.ResetNeeded("no game is going on; call reset()")
        cells = np.asarray(actions)
        if (
            cells.shape != (self.num_envs,)
            or cells.dtype.kind not in "iu"
            or not 0 <= cells.min() <= cells.max() < self._game.cells
        ):
            raise gymnasium.error.InvalidAction(f"should be {self.num_envs} cells from 0 to {self._game.cells - 1}")
        is_legal = self._boards[np.arange(self.num_envs), cells] == EMPTY
        illegal, moving = ~self._ended & ~is_legal, np.flatnonzero(~self._ended & is_legal)
        results = np.full(self.num_envs, OPEN, np.uint8)
        results[moving] = self._move(moving, cells[moving])
        replying = moving[results[moving] == OPEN]
        results[replying] = self._reply(replying)
        self._start(np.flatnonzero(self._ended))

        has_stepped, self._ended = ~self._ended, illegal | (results != OPEN)
        rewards = (results == self._sides).astype(float) - (illegal | (results == X + O - self._sides))
        observations, info = self._observe(np.ones_like(illegal))
        info |= {"illegal_move": illegal, "_illegal_move": has_stepped}
        return observations, rewards, self._ended.copy(), np.zeros_like(illegal), info

    def action_masks(self) -> np.ndarray:
        return self._boards == EMPTY

    def render(self) -> Any:
        return tuple(map(self._view.render, self._boards))

    def close_extras(self, **_: Any) -> None:
        self._opponent.close()

    def _start(self, games: np.ndarray) -> None:
        agent_starts = np.full(len(games), self._first == "agent")
        if self._first == "coin":
            agent_starts = self._draws.next(games) < 0.5
        self._boards[games], self._sides[games] = EMPTY, np.where(agent_starts, X, O)
        self._marks[games] = 0
        self._reply(games[~agent_starts])

    def _move(self, games: np.ndarray, cells: np.ndarray) -> np.ndarray:
        """Returns the outcomes."""
        movers = X - self._marks[games] % 2  # the count is kept, since counting anew would be most of a step
        self._boards[games, cells], self._marks[games] = movers, self._marks[games] + 1
        has_won = has_line(self._game, self._boards.take(games, axis=0), movers.astype(np.uint8))
        return np.where(has_won, movers, np.where(self._marks[games] == self._game.cells, TIE, OPEN))

    def _reply(self, games: np.ndarray) -> np.ndarray:
        if not len(games):
            return self._move(games, games)
        weights = opponents_weights(self._opponent, self._boards.take(games, axis=0))
        # (cells, games), which is quicker
        totals = np.ascontiguousarray(weights.T).cumsum(axis=0, dtype=np.int16 if weights.dtype == bool else float)
        return self._move(games, (totals <= self._draws.next(games) * totals[-1]).sum(axis=0))

    def _observe(self, has_info: np.ndarray) -> tuple[np.ndarray, Info]:
        if self._view.as_image:
            observations = self._view.images.draw(self._boards, self.np_random)
        else:
            planes = [self._boards == side[:, None] for side in (self._sides, X + O - self._sides)]
            observations = (
                np.stack(planes, -1).view(np.int8).reshape(self.num_envs, self._game.rows, self._game.cols, 2)
            )
        # Under a key with an underscore, Gymnasium says which of the games have that piece of information.
        return observations, {
            "action_mask": self.action_masks().view(np.int8),
            "_action_mask": has_info,
            "board": _LETTERS.take(self._boards).view(f"U{self._game.cells}")[:, 0],
            "_board": has_info.copy(),
        }
