"""The standard environments. They need the extra `envs`.

gymnasium.make("tictac.envs:TicTac-v0", opponent="random")   # one agent against a player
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
gymnasium.register("TicTac-v0", "tictac.envs.one_agent:TicTacEnv", order_enforce=False, disable_env_checker=True)


def aec_env(**options: Any) -> "AECEnv":
    """A game for two agents. The options are `board`, `observe` and `render_mode`, as for TicTac-v0."""
    from tictac.envs.two_agents import wrapped_env

    return wrapped_env(**options)
