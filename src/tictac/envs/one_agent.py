"""The Gymnasium environment: one agent against any of our players."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from tictac.agents.loading import as_player
from tictac.agents.user_code.function import AgentFunction
from tictac.envs.episode import RENDER_MODES, Episode, require_one_of
from tictac.game.board import OPEN, O, X, to_text
from tictac.game.notation import parse_size

Info = dict[str, Any]


class TicTacEnv(gymnasium.Env):
    """A step is the agent's move and the opponent's reply. A win gives 1, and a loss or an illegal move -1."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}

    def __init__(
        self,
        opponent: str | Path | AgentFunction = "random",
        *,
        board: str | None = None,
        first: str = "coin",
        observe: str = "planes",
        render_mode: str | None = None,
    ) -> None:
        require_one_of("first", first, ["coin", "agent", "opponent"])
        self._opponent, self._first = as_player(opponent, parse_size(board) if board else None), first
        self._episode, self.render_mode = Episode(self._opponent.game, observe, render_mode), render_mode
        self.observation_space = self._episode.space()
        self.action_space = gymnasium.spaces.Discrete(self._opponent.game.cells)
        self._side, self._over = X, True

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        super().reset(seed=seed)
        self._episode.start(self.np_random)
        agent_starts = self.np_random.random() < 0.5 if self._first == "coin" else self._first == "agent"
        self._side, self._over = X if agent_starts else O, False
        if not agent_starts:
            self._reply()
        return self._observe()

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, Info]:
        if self._over:
            raise gymnasium.error.ResetNeeded("no game is going on; call reset()")
        if not self.action_space.contains(action):
            raise gymnasium.error.InvalidAction(f"{action!r} is not a cell from 0 to {self._episode.game.cells - 1}")
        if legal := bool(self._episode.free_cells()[action]):
            self._episode.play(action)
            if self._episode.result == OPEN:
                self._reply()
        self._over = not legal or self._episode.result != OPEN
        observation, info = self._observe()
        reward = self._episode.reward(self._side) if legal else -1
        return observation, float(reward), self._over, False, {**info, "illegal_move": not legal}

    def action_masks(self) -> np.ndarray:
        """Which cells are empty, under the name that Stable-Baselines3 looks for."""
        return self._episode.free_cells()

    def render(self) -> Any:
        return self._episode.render()

    def _reply(self) -> None:
        self._episode.play(self._opponent.act(self._episode.board[None], self.np_random)[0])

    def _observe(self) -> tuple[np.ndarray, Info]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks().astype(np.int8), "board": str(to_text(self._episode.board))}
        return self._episode.shown_to(self._side), info
