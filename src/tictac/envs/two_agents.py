"""The PettingZoo environment, with the conventions of its own tictactoe_v3."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.env_logger import EnvLogger

from tictac.agents.user_code.calling import AGENT_NAMES
from tictac.envs.episode import RENDER_MODES, Episode, View, cell_in
from tictac.game.board import OPEN, SYMBOLS, X
from tictac.game.notation import parse_size

_SIDES = {name: SYMBOLS.index(symbol) for symbol, name in AGENT_NAMES.items()}
_NAMES = {side: name for name, side in _SIDES.items()}


class TwoAgentEnv(AECEnv):
    """An illegal move ends the game with -1 for the mover and 0 for the other.

    It makes the checks of PettingZoo's three usual wrappers itself, since they take ten times as long as a move.
    """

    metadata = {"name": "tictac_v0", "render_modes": RENDER_MODES, "render_fps": 1, "is_parallelizable": False}

    def __init__(
        self,
        *,
        board: str = "3x3x3",
        observe: str = "planes",
        image_size: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self._episode, self.render_mode = (
            Episode(View(parse_size(board), observe, image_size, render_mode)),
            render_mode,
        )
        self._rng, cells = np.random.default_rng(), self._episode.game.cells
        self.possible_agents, self._has_begun = list(_SIDES), False
        self.action_spaces = {agent: spaces.Discrete(cells) for agent in _SIDES}
        self.observation_spaces = {
            agent: spaces.Dict(observation=self._episode.view.space(), action_mask=spaces.Box(0, 1, (cells,), np.int8))
            for agent in _SIDES
        }

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._episode.start(self._rng)
        self.agents, self.agent_selection = list(_SIDES), _NAMES[X]
        self._has_begun, self._skip_agent_selection = True, None
        self.rewards, self._cumulative_rewards = dict.fromkeys(_SIDES, 0), dict.fromkeys(_SIDES, 0)
        self.terminations, self.truncations = dict.fromkeys(_SIDES, False), dict.fromkeys(_SIDES, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _SIDES}

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        mask = self._episode.mask
        allowed = mask.copy() if agent == self.agent_selection else np.zeros_like(mask)
        return {"observation": self._episode.shown_to(_SIDES[agent]), "action_mask": allowed}

    def step(self, action: int) -> None:
        if not self._has_begun:
            EnvLogger.error_step_before_reset()
        if not self.agents:
            EnvLogger.warn_step_after_terminated_truncated()
            return
        episode, agent = self._episode, self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        cell = cell_in(action, episode.game)
        if cell is None:
            raise AssertionError(f"action is not in action space: {action!r}")  # as PettingZoo's own has it
        if episode.text[cell] != ".":
            EnvLogger.warn_on_illegal_move()
            self.truncations = dict.fromkeys(_SIDES, True)
            self._end({each: -1 if each == agent else 0 for each in _SIDES})
            self._deads_step_first()
            return
        episode.play(cell)
        if episode.result != OPEN:
            self._end({each: episode.reward(side) for each, side in _SIDES.items()})
        self.agent_selection = _NAMES[episode.mover]
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        return self._episode.render()

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this wherever there is a `render`."""

    def _end(self, rewards: dict[str, int]) -> None:
        self.rewards, self.terminations = rewards, dict.fromkeys(_SIDES, True)
        self._accumulate_rewards()
