"""The Gymnasium environment: one agent against any of our players."""

from bisect import bisect
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from tictac.agents.loading import as_player
from tictac.agents.player import RandomPlayer
from tictac.agents.user_code.calling import AgentFunction
from tictac.agents.user_code.function import AskedPlayer
from tictac.agents.user_code.process import CodeOptions
from tictac.envs.episode import RENDER_MODES, Episode, View, cell_in, opponents_weights, require_one_of
from tictac.game.board import OPEN, O, X, from_text
from tictac.game.notation import parse_size

Info = dict[str, Any]
_MOST_REMEMBERED = 1_000_000  # of the opponent's weights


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
        image_size: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        require_one_of("first", first, ["coin", "agent", "opponent"])
        self._opponent = as_player(opponent, parse_size(board) if board else None, CodeOptions(seed=None))
        self._episode = Episode(View(self._opponent.game, observe, image_size, render_mode))
        self._first, self.render_mode = first, render_mode
        self.observation_space = self._episode.view.space()
        self.action_space = gymnasium.spaces.Discrete(self._opponent.game.cells)
        self._side, self._over, self._totals = X, True, dict[str, list[float]]()
        self._for_images = np.random.default_rng()  # apart, so that the games do not depend on what is observed

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        super().reset(seed=seed)
        if seed is not None:
            self._for_images = np.random.default_rng([seed, 1])
        self._episode.start(self._for_images)
        agent_starts = self.np_random.random() < 0.5 if self._first == "coin" else self._first == "agent"
        self._side, self._over = X if agent_starts else O, False
        if not agent_starts:
            self._reply()
        return self._observe()

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, Info]:
        if self._over:
            raise gymnasium.error.ResetNeeded("no game is going on; call reset()")
        cell = cell_in(action, self._episode.game)
        if cell is None:
            raise gymnasium.error.InvalidAction(f"{action!r} is not a cell from 0 to {self._episode.game.cells - 1}")
        legal = self._episode.text[cell] == "."
        if legal:
            self._episode.play(cell)
            if self._episode.result == OPEN:
                self._reply()
        self._over = not legal or self._episode.result != OPEN
        observation, info = self._observe()
        info["illegal_move"] = not legal
        reward = self._episode.reward(self._side) if legal else -1
        return observation, float(reward), self._over, False, info

    def action_masks(self) -> np.ndarray:
        """Which cells are empty, under the name that Stable-Baselines3 looks for."""
        return self._episode.mask.astype(bool)

    def render(self) -> Any:
        return self._episode.render()

    def close(self) -> None:
        self._opponent.close()

    def _reply(self) -> None:
        """It takes one random number, as each game of the vector environment does."""
        episode, opponent, draw = self._episode, self._opponent, self.np_random.random()
        if isinstance(opponent, RandomPlayer):
            episode.play(episode.free[int(draw * len(episode.free))])
            return
        totals = self._totals.get(episode.text)  # of its weights, up to each cell
        if totals is None:
            totals = opponents_weights(opponent, from_text(episode.text))[0].cumsum(dtype=float).tolist()
            # A user's function may answer otherwise next time.
            if not isinstance(opponent, AskedPlayer) and len(self._totals) * len(totals) < _MOST_REMEMBERED:
                self._totals[episode.text] = totals
        episode.play(bisect(totals, draw * totals[-1]))

    def _observe(self) -> tuple[np.ndarray, Info]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self._episode.mask.copy(), "board": self._episode.text}
        return self._episode.shown_to(self._side), info
