import random
import re
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.classic.tictactoe import tictactoe
from pettingzoo.test import api_test, seed_test

from tests.support import ROOT, run
from tictac import api
from tictac.envs import aec_env

VARIANTS = [{}, {"observe": "image"}, {"board": "3x4x3", "observe": "image"}, {"board": "4x4x4"}]


def make(**options):
    return gymnasium.make("tictac.envs:TicTac-v0", **options)


@pytest.mark.parametrize("options", [*VARIANTS, {"opponent": "minimax", "first": "opponent"}], ids=str)
@pytest.mark.filterwarnings("error::UserWarning")
def test_gymnasiums_checker(options):
    check_env(make(**options))


@pytest.mark.parametrize("options", VARIANTS, ids=str)
@pytest.mark.filterwarnings("ignore::UserWarning")  # the advice that it gives its own tic-tac-toe too
def test_pettingzoos_checkers(options):
    api_test(aec_env(**options), num_cycles=100)
    seed_test(lambda: aec_env(**options))


def test_it_behaves_as_pettingzoos_own_in_random_games_with_illegal_moves():
    ours, theirs, rng, endings = aec_env(), tictactoe.env(), random.Random(0), set()
    assert all(ours.observation_space(agent) == theirs.observation_space(agent) for agent in theirs.possible_agents)
    for _ in range(300):
        ours.reset(), theirs.reset()
        for agent in theirs.agent_iter():
            assert ours.agent_selection == agent
            np.testing.assert_equal(ours.last(), theirs.last())
            np.testing.assert_equal(*([env.observe(each) for each in env.agents] for env in (ours, theirs)))
            observation, _, ended, cut, _ = theirs.last()
            if ended and len(theirs.agents) == 2:
                endings.add(tuple(theirs.rewards.values()))
            allowed = np.flatnonzero(observation["action_mask"] | (rng.random() < 0.05)).tolist()
            action = None if ended or cut else rng.choice(allowed)
            ours.step(action), theirs.step(action)
        assert not ours.agents
    assert endings == {(1, -1), (-1, 1), (0, 0), (-1, 0), (0, -1)}


def test_the_rewards_average_to_the_exact_rating():
    env, rewards = make(opponent="random", first="opponent"), []
    for seed in range(1000):
        env.reset(seed=seed)
        while not (step := env.step(env.action_masks().argmax()))[2]:
            assert step[1] == 0 and step[0][..., 1].sum() == step[0][..., 0].sum() + 1
        rewards.append(step[1])
    exact = api.rate(lambda board, side: board.index(".")).second
    assert (rewards.count(1) / 1000, rewards.count(-1) / 1000) == pytest.approx((exact.win, exact.loss), abs=0.05)


def test_an_illegal_move_loses_and_a_function_may_be_the_opponent():
    env = make(opponent=lambda board, side: board.index("."), first="opponent", render_mode="ansi")
    assert env.reset()[1]["board"] == "X........" and env.render() == "X..\n...\n..."
    assert env.step(0)[1:4] == (-1, True, False)
    with pytest.raises(api.InputError, match="observe = 'pixels': should be one of"):
        make(observe="pixels")


def test_the_images_are_noisy_and_show_the_board():
    env = make(observe="image", first="agent", opponent="perfect")
    first, second = (env.reset(seed=seed)[0] for seed in range(2))
    image, *_, info = env.step(0)
    assert first.shape == (28, 28, 1) and (first != second).any() and info["board"] == "X...O...."
    assert image[:7, :7].min() < 128 < image[23:, 23:].min()


def test_the_ppo_example_trains_and_is_rated():
    out = run(sys.executable, "examples/masked_ppo.py", "6000", cwd=ROOT).stdout
    assert float(re.search(r"Moving first: wins ([\d.]+)%", out)[1]) > 58.5  # which random play gets
