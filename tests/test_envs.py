import copy
import random
import re
import sys

import gymnasium
import numpy as np
import psutil
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.classic.tictactoe import tictactoe
from pettingzoo.test import api_test, seed_test
from stable_baselines3 import PPO

from tests.support import ROOT, run
from tictac import api
from tictac.agents.board_images import PAPER_HEATMAP, BoardImages
from tictac.dataset.render import CLEAN, render
from tictac.envs import aec_env
from tictac.game.board import from_text
from tictac.game.game import CLASSIC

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


def test_a_seed_fixes_the_games_whatever_is_observed():
    def last_boards(**options):
        env, boards = make(**options), []
        for seed in range(6):
            env.reset(seed=seed)
            while not (step := env.step(env.action_masks().argmax()))[2]:
                pass
            boards.append(step[4]["board"])
        return boards

    assert last_boards() == last_boards(observe="image")
    assert len(set(last_boards())) > 3


def highest(board, side):
    return board.rindex(".")


@pytest.mark.parametrize(
    "options",
    [{}, {"opponent": "minimax"}, {"opponent": highest, "first": "opponent"}, {"first": "agent", "board": "3x4x3"}],
    ids=["random", "minimax", "a function", "3x4"],
)
def test_the_vector_environment_equals_gymnasiums_synchronous_one(options):
    native = gymnasium.make_vec("tictac.envs:TicTac-v0", num_envs=8, **options)
    copies = gymnasium.make_vec("tictac.envs:TicTac-v0", 8, "sync", **options)
    assert type(native).__name__ == "TicTacVectorEnv"
    assert native.observation_space == copies.observation_space

    def on_both(call):
        (*ours, info), (*theirs, their_info) = call(native), call(copies)
        np.testing.assert_equal(ours, theirs)
        shown = their_info["_board"]
        np.testing.assert_equal(info["_board"], shown)
        assert list(info["board"][shown]) == list(their_info["board"][shown])
        np.testing.assert_equal(info["action_mask"][shown], their_info["action_mask"][shown])
        return ours

    rng, rewards = np.random.default_rng(0), set()
    planes, *_ = on_both(lambda envs: envs.reset(seed=0))
    for step in range(200):
        is_free = planes.sum(axis=-1).reshape(8, -1) == 0
        actions = (is_free + 1.2 * rng.random(is_free.shape)).argmax(axis=1)  # some are illegal
        planes, gained, *_ = on_both(lambda envs, actions=actions: envs.step(actions))
        rewards |= set(gained)
        if step % 50 == 7:
            mask, seeds = np.arange(8) % 3 == step % 3, rng.integers(100, size=8).tolist()
            (planes,) = on_both(lambda envs, m=mask, s=seeds: envs.reset(seed=s, options={"reset_mask": m.copy()}))
    assert {-1, 0} <= rewards


def test_the_quick_images_are_on_average_the_data_sets():
    images, boards = BoardImages(3, 3), np.tile(from_text("XO..X.O.."), (4000, 1))
    quick = images.draw(boards, np.random.default_rng(0))[..., 0]
    usual = render(CLASSIC, boards, images._glyphs, PAPER_HEATMAP, CLEAN, seed=1)
    assert np.abs(quick.mean(axis=0) - usual.mean(axis=0)).max() < 10  # of 255


def test_images_can_be_as_large_as_a_cnn_policy_needs():
    env = make(observe="image", image_size=36)
    PPO("CnnPolicy", env, n_steps=8, batch_size=8, device="cpu")
    small, large = (make(observe="image", image_size=size).reset(seed=0)[0] for size in (None, 64))
    assert (large[4:-4:2, 4:-4:2] == small).all() and large[:4].min() == 255
    assert gymnasium.make_vec("tictac.envs:TicTac-v0", 3, observe="image", image_size=36).reset()[0].shape == (
        3,
        36,
        36,
        1,
    )


def test_an_environment_with_a_file_as_opponent_can_be_copied_and_closed(tmp_path):
    (tmp_path / "lowest.py").write_text("def move(board, side): return board.index('.')")
    before = set(psutil.Process().children())
    (env := make(opponent=tmp_path / "lowest.py", first="agent")).reset()
    twin = copy.deepcopy(env)
    env.close()
    assert twin.step(0)[4]["board"] == "XO......."
    twin.close()
    assert set(psutil.Process().children()) <= before


def test_the_ppo_example_trains_and_is_rated():
    out = run(sys.executable, "examples/masked_ppo.py", "6000", cwd=ROOT).stdout
    assert float(re.search(r"Moving first: wins ([\d.]+)%", out)[1]) > 58.5  # which random play gets
