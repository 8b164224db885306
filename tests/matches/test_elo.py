import numpy as np
import pytest

from tictac.matches.elo import PairResults, elo_ratings, share_estimate


def chance(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def shares(rng, lead, bias):
    """Each opening favours its first player by `bias` points, and is played from both seats."""
    return (1.0 * (rng.random(len(bias)) < chance(lead + bias)) + (rng.random(len(bias)) < chance(lead - bias))) / 2


def test_exact_results_give_back_the_ratings_that_made_them():
    truth = [200, -50, -150]
    pairs = [
        PairResults((one, other), np.array([chance(truth[one] - truth[other])]), is_exact=True)
        for one, other in ((0, 1), (0, 2), (1, 2))
    ]
    ratings = elo_ratings(pairs, 3)
    assert [each.value for each in ratings] == pytest.approx(truth, abs=0.1)
    assert all(each.low == each.high for each in ratings)


@pytest.mark.parametrize(("lead", "openings", "lopsided"), [(0, 25, 0), (100, 10, 300), (300, 50, 600), (500, 10, 0)])
def test_a_shares_interval_covers_the_truth(lead, openings, lopsided):
    rng = np.random.default_rng(0)
    truth = chance(lead + rng.normal(0, lopsided, 10**6)).mean()
    found = [share_estimate(shares(rng, lead, rng.normal(0, lopsided, openings))) for _ in range(200)]
    assert np.mean([low <= truth <= high for _, low, high in found]) >= 0.92


def test_the_intervals_of_four_agents_cover_their_ratings_and_are_not_needlessly_wide():
    rng, truth, covered = np.random.default_rng(0), np.array([250, 50, -100, -200]), []
    for _ in range(40):
        pairs = [
            PairResults((a, b), shares(rng, truth[a] - truth[b], np.zeros(20))) for b in range(4) for a in range(b)
        ]
        covered += [low <= rating <= high for (_, low, high), rating in zip(elo_ratings(pairs, 4), truth, strict=True)]
    assert 0.91 <= np.mean(covered) < 1


def test_lopsided_openings_are_no_evidence_and_neither_are_repeats():
    _, low, high = share_estimate(np.full(50, 0.5))
    assert 0.45 < low < high < 0.55  # a hundred independent games would give 0.40 to 0.60
    assert share_estimate(np.ones(50)).low > 0.9
    assert share_estimate(np.ones(50), worth=1 / 50).low < 0.5
