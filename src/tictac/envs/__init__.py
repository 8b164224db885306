"""The standard environments. They need the extra `envs`.

gymnasium.make("tictac.envs:TicTac-v0", opponent="random")   # one agent against a player
gymnasium.make_vec("tictac.envs:TicTac-v0", num_envs=1024)  # many such games at once
tictac.envs.aec_env()                                        # two agents, as in PettingZoo
"""

from typing import TYPE_CHECKING, Any

try:
    import gymnasium
except ModuleNotFoundError:
    raise ImportError("tictac.envs needs Gymnasium: in the checkout, run pip install '.[envs]'") from None

if TYPE_CHECKING:
    from pettingzoo import AECEnv

__all__ = ["aec_env"]

# Without Gymnasium's two usual wrappers, which would hide `action_masks` from a learner that looks for it.
gymnasium.register(
    "TicTac-v0",
    "tictac.envs.one_agent:TicTacEnv",
    vector_entry_point="tictac.envs.vector:TicTacVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)


def aec_env(**options: Any) -> "AECEnv":
    """A game for two agents. The options are `board`, `observe`, `image_size` and `render_mode`, as for TicTac-v0."""
    from tictac.envs.two_agents import TwoAgentEnv

    return TwoAgentEnv(**options)
