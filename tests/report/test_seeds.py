import numpy as np
import pytest
from scipy import stats

from tictac.report.seeds import estimate, holm, p_value


def test_students_interval():
    assert estimate("score", [11, 12, 13])[:4] == pytest.approx((3, 12, 9.5159, 14.4841), abs=1e-4)


@pytest.mark.parametrize(
    ("metric", "values", "low", "high"),
    [
        ("qlearn.mean_win", [0.1, 0.5, 1], 0, 1),
        ("dqn.optimal_moves", [0.1, 0.5, 1], 0, 1),
        ("qlearn.second.loss", [0, 0, 0.9], 0, 1),
        ("cnn.validation_loss", [0, 0, 0.9], 0, 1.5908),  # no share, so it may pass 1
        ("qlearn.second.beatable", [True] * 8 + [False] * 2, 0.4902, 0.9433),
        ("qlearn.first.beatable", [False] * 10, 0, 0.2775),
        ("reward", [-1, 0, 1], -2.4841, 2.4841),
    ],
)
def test_an_interval_stays_within_what_is_possible(metric, values, low, high):
    assert estimate(metric, values)[2:4] == pytest.approx((low, high), abs=1e-4)


@pytest.mark.parametrize(
    ("values", "remark"),
    [([0.9], "one run"), ([0.89, 0.91], "too few seeds"), ([True, False], "too few seeds"), ([1.0] * 5, "same in")],
)
def test_no_interval_is_given_where_there_is_none(values, remark):
    found = estimate("accuracy", values)
    assert np.isnan(found.low) and np.isnan(found.high) and found.remark.startswith(remark)


def test_known_p_values():
    these, those = [1, 2, 4], [5, 9, 9, 20]
    assert p_value(these, those) == pytest.approx(stats.ttest_ind(these, those, equal_var=False).pvalue)
    assert p_value([True] * 3, [False] * 3) == pytest.approx(2 / 20)
    assert (p_value([1.0] * 3, [1.0] * 3), p_value([0] * 3, [2] * 3)) == pytest.approx((1, 2 / 20))
    assert np.isnan(p_value([1, 2], [50, 60, 70]))
    np.testing.assert_allclose(holm([0.04, np.nan, 0.01, 0.03, 0.6]), [0.09, np.nan, 0.04, 0.09, 0.6])


def test_equal_configurations_are_seldom_said_to_differ():
    studies = np.random.default_rng(0).normal(size=(200, 6, 3))  # of six configurations with three seeds
    alarms = [holm([p_value(list(row), list(rows[0])) for row in rows[1:]]).min() < 0.05 for rows in studies]
    assert np.mean(alarms) <= 0.07
