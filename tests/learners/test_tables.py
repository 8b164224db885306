import numpy as np
import pandas as pd
import pytest

from benchmarks.plain_qlearn import learn
from tests.support import PARAMS, ROOT
from tictac.examiner.limits import keeps_to, most_wins
from tictac.examiner.rating import rate_player
from tictac.game.board import decode
from tictac.game.game import Game
from tictac.game.positions import enumerate_positions
from tictac.learners.qlearn import QLearner, QSettings
from tictac.learners.selfplay import SelfPlay, table_rows
from tictac.learners.td_sweep import SweepSettings, sweep

Q_SETTINGS = QSettings(**PARAMS["qlearn"] | {"episodes": 20_000})


def splitmix(state):
    while True:
        state = mixed = (state + 0x9E3779B97F4A7C15) % 2**64
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            mixed = (mixed ^ mixed >> shift) * factor % 2**64
        yield (mixed >> 32) / 2**32, mixed % 2**32 / 2**32


def test_the_kernel_learns_exactly_what_plain_python_does(positions):
    learner = QLearner(positions, Q_SETTINGS, seed=7)
    assert learner.train(5_000).sum() + learner.train(15_000).sum() == 20_000
    table = learner.table()
    ours = dict(zip(map(tuple, decode(table.keys, 9).tolist()), table.entries.tolist(), strict=True))
    assert ours == learn(Q_SETTINGS, splitmix(7).__next__)


def test_q_learning_goes_on_from_a_table(positions):
    first = QLearner(positions, Q_SETTINGS, seed=0)
    first.train(2_000_000)
    second = QLearner(positions, Q_SETTINGS.model_copy(update={"epsilon": 0.01}), seed=1, start=first.table())
    assert np.array_equal(second.table().entries, first.table().entries)
    assert second.train(1000)[0] > 880


@pytest.mark.parametrize(("setting", "largest_error"), [("sound", 25), ("closest", 15)])
def test_the_alpha_sweep_is_near_the_published_table(positions, setting, largest_error):
    settings = SweepSettings(**PARAMS["td"] | {"seeds": 30})
    means = sweep(positions, settings.settings[setting], settings, seed=0).mean(axis=1)
    published = pd.read_csv(ROOT / "assets/published/td_sweep.csv", index_col="alpha").to_numpy()
    assert np.abs(means - published).mean() <= largest_error
    assert (means[0, -5:].mean() - means[1, -5:].mean() > 20) == (setting == "closest")


@pytest.mark.parametrize("seed", range(10))
def test_self_play_reaches_the_limits(positions, seed):
    learner = SelfPlay(positions, table_rows(positions, symmetry=True), 0.99, seed)
    learner.train(20)
    assert rate_player(learner.selfplay()).second.beatable  # nothing is known before it is played
    learner.train(4980)
    assert rate_player(learner.selfplay()).optimal_moves == 1
    rating = rate_player(learner.unbeatable())
    assert (rating.first.win, rating.second.win) == pytest.approx((191 / 192, 866 / 945), abs=1e-12)
    assert not rating.first.beatable and not rating.second.beatable


def test_self_play_counts_its_work(positions):
    learner = SelfPlay(positions, table_rows(positions, symmetry=False), 0.99, seed=0)
    learner.train(1)
    before_the_end = range(1, len(learner.selfplay().keys))  # the marks on each position that was updated
    assert len(before_the_end) >= 4
    assert (learner.updates, learner.successors_read) == (len(before_the_end), sum(9 - n for n in before_the_end))


def test_self_play_on_three_by_four_reaches_the_limits():
    positions = enumerate_positions(Game.on_grid(3, 4, 3))
    learner = SelfPlay(positions, table_rows(positions, symmetry=True), 0.99, seed=0)
    learner.train(200_000)
    rating = rate_player(learner.selfplay())
    assert rating.first.win == pytest.approx(1) and not rating.first.beatable and rating.optimal_moves == 1
    # Here some equally winning moves lose less often than others, which is not what `unbeatable` aims at.
    assert keeps_to(learner.unbeatable(), most_wins(positions.shape, safe=True, fewest_losses=False), False)
    limit = rate_player(most_wins(positions.shape, safe=True))
    assert rate_player(learner.unbeatable()).second.win == pytest.approx(limit.second.win)


@pytest.mark.parametrize("opponent", ["latest", "pool"])
def test_against_its_own_versions_the_q_learner_learns_to_draw(positions, opponent):
    settings = Q_SETTINGS.model_copy(update={"opponent": opponent, "episodes": 400_000})
    whole, in_parts = (QLearner(positions, settings, 0) for _ in range(2))
    whole.train(400_000), in_parts.train(390_001)
    wins, draws, losses = in_parts.train(9999)
    assert draws > wins > 0 and losses < 500  # against random play it would win nine games in ten
    assert (whole._memory.q == in_parts._memory.q).all()
