"""Train an agent with Stable-Baselines3's masked PPO against random play, and rate it exactly.

pip install '.[ppo]' && python examples/masked_ppo.py [STEPS] [SEED]
"""

import sys

import gymnasium
import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

from tictac import api


def main(steps: int = 200_000, seed: int = 0) -> None:
    games = make_vec_env(lambda: gymnasium.make("tictac.envs:TicTac-v0", opponent="random"), n_envs=16)
    model = MaskablePPO("MlpPolicy", games, n_steps=128, batch_size=256, learning_rate=0.002, seed=seed, device="cpu")
    model.learn(steps)

    def move(observation: dict[str, np.ndarray]) -> np.ndarray:
        mask = observation["action_mask"].astype(bool)
        return model.predict(observation["observation"], action_masks=mask, deterministic=True)[0]

    rating = api.rate(move)
    for name, seat in rating.seats().items():
        print(f"Moving {name}: wins {seat.win:.2%}, loses {seat.loss:.2%}; {seat.ways_to_beat} ways to beat it")
    print(f"Optimal moves: {rating.optimal_moves:.2%}")
    for mistake in rating.mistakes[:3]:
        print(f"On {mistake.board} it plays {mistake.moves[0]}, and throws away the {mistake.throws_away}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
