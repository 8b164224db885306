"""The PettingZoo environment, with the conventions of its own tictactoe_v3."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from tictac.agents.observation import AGENT_NAMES, Observation
from tictac.envs.episode import RENDER_MODES, Episode
from tictac.game.board import OPEN, X
from tictac.game.notation import parse_size

_SIDES = {name: side for side, name in AGENT_NAMES.items()}


def wrapped_env(**options: Any) -> AECEnv:
    """An illegal move ends the game with -1 for the mover and 0 for the other."""
    forgiving = wrappers.TerminateIllegalWrapper(TwoAgentEnv(**options), illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(forgiving))


class TwoAgentEnv(AECEnv):
    metadata = {"name": "tictac_v0", "render_modes": RENDER_MODES, "render_fps": 1, "is_parallelizable": False}

    def __init__(self, *, board: str = "3x3x3", observe: str = "planes", render_mode: str | None = None) -> None:
        super().__init__()
        self._episode, self.render_mode = Episode(parse_size(board), observe, render_mode), render_mode
        self._rng, cells = np.random.default_rng(), self._episode.game.cells
        self.possible_agents = list(_SIDES)
        self.action_spaces = {agent: spaces.Discrete(cells) for agent in _SIDES}
        self.observation_spaces = {
            agent: spaces.Dict(observation=self._episode.space(), action_mask=spaces.Box(0, 1, (cells,), np.int8))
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
        self.agents, self.agent_selection = list(_SIDES), AGENT_NAMES[X]
        self.rewards, self._cumulative_rewards = dict.fromkeys(_SIDES, 0), dict.fromkeys(_SIDES, 0)
        self.terminations, self.truncations = dict.fromkeys(_SIDES, False), dict.fromkeys(_SIDES, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _SIDES}

    def observe(self, agent: str) -> Observation:
        allowed = self._episode.free_cells() & (agent == self.agent_selection)
        return {"observation": self._episode.shown_to(_SIDES[agent]), "action_mask": allowed.astype(np.int8)}

    def step(self, action: int) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._episode.play(action)
        self.rewards = {agent: self._episode.reward(side) for agent, side in _SIDES.items()}
        self.terminations = dict.fromkeys(_SIDES, self._episode.result != OPEN)
        self._accumulate_rewards()
        self.agent_selection = AGENT_NAMES[self._episode.mover]
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        return self._episode.render()

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this wherever there is a `render`."""
