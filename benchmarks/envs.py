"""Random play in our environments, beside PettingZoo's own tic-tac-toe and a Python loop over OpenSpiel's."""

import random
import sys
from functools import partial

import gymnasium
import numpy as np
import pyspiel
from pettingzoo import AECEnv
from pettingzoo.classic.tictactoe import tictactoe

from benchmarks.record import Row, record
from benchmarks.timing import compare, seconds
from tictac.envs import aec_env

ENVS, IMAGE_ENVS = 4096, 128


def any_of(mask: np.ndarray) -> int:
    return random.choice([cell for cell, is_free in enumerate(mask.tolist()) if is_free])


def two_agents(env: AECEnv, games: int) -> None:
    for _ in range(games):
        env.reset()
        for _ in env.agent_iter():
            observation, _, ended, cut, _ = env.last()
            env.step(None if ended or cut else any_of(observation["action_mask"]))


def one_agent(env: gymnasium.Env, games: int) -> None:
    for _ in range(games):
        (_, info), ended = env.reset(), False
        while not ended:
            _, _, ended, _, info = env.step(any_of(info["action_mask"]))


def open_spiel(games: int) -> None:
    game = pyspiel.load_game("tic_tac_toe")
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))


def vector(games: int) -> None:
    envs, rng = gymnasium.make_vec("tictac.envs:TicTac-v0", num_envs=ENVS), np.random.default_rng(0)
    _, info = envs.reset()
    while games > 0:
        _, _, ended, _, info = envs.step((info["action_mask"] * (1 + rng.random((ENVS, 9), np.float32))).argmax(axis=1))
        games -= ended.sum()


def with_images(board: str, steps: int) -> list[Row]:
    """A single environment should draw one image for a step, and so step far more often than a batch does."""
    options, rng = {"board": board, "observe": "image"}, np.random.default_rng(0)
    batch_steps = max(1, steps // 20)

    def in_a_batch() -> None:
        _, info = envs.reset()
        for _ in range(batch_steps):
            *_, info = envs.step((info["action_mask"] * (1 + rng.random(info["action_mask"].shape))).argmax(axis=1))

    def alone() -> None:
        ended = True
        for _ in range(steps):
            if ended:
                _, info = env.reset()
            _, _, ended, _, info = env.step(any_of(info["action_mask"]))

    env = gymnasium.make("tictac.envs:TicTac-v0", **options)
    envs = gymnasium.make_vec("tictac.envs:TicTac-v0", num_envs=IMAGE_ENVS, **options)
    rates = {f"a batch of {IMAGE_ENVS}": batch_steps / seconds(in_a_batch), "tictac": steps / seconds(alone)}
    return compare(f"One environment with images of {board}", "steps", rates)


def main(games: int = 2000) -> None:
    theirs = {"PettingZoo's own": games / seconds(partial(two_agents, tictactoe.env(), games))}
    ours = games / seconds(partial(two_agents, aec_env(), games))
    rows = compare("Random play in the PettingZoo environment", "games", theirs | {"tictac": ours})
    ours = games / seconds(partial(one_agent, gymnasium.make("tictac.envs:TicTac-v0"), games))
    rows += compare("Random play in the Gymnasium environment", "games", theirs | {"tictac": ours})
    rows += with_images("3x3x3", games) + with_images("15x15x5", games // 4)
    rates = {
        "OpenSpiel's Python loop": 10 * games / seconds(lambda: open_spiel(10 * games)),
        "tictac": 200 * games / seconds(lambda: vector(200 * games)),
    }
    record("envs", rows + compare(f"Random play in {ENVS:,} games at once", "games", rates))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
