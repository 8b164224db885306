"""Elo ratings by the Bradley-Terry model, with intervals from a Bayesian bootstrap (Rubin, 1981) over the openings.

The two games of an opening are not independent: a lopsided one gives each side a win, whoever plays. So an opening is
one sample, and each draw of the bootstrap gives it one weight, in all the pairs that played it.
"""

import math
from typing import NamedTuple

import numpy as np

_DRAWS = 2000
_POINTS_PER_LOGIT = 400 / math.log(10)
# Each agent is also credited with this much of an opening won, and as much lost. So a clean sweep of a few games gets
# a finite rating and a wide interval.
_PRIOR = 0.5
_EXACT = 10**4  # the openings that an exact result stands for


class PairResults(NamedTuple):
    agents: tuple[int, int]
    shares: np.ndarray  # (openings,): the first one's share of the two games of each, and NaN where none were played
    worth: float = 1  # of each: below 1 if games were repeated
    is_exact: bool = False  # then `shares` holds only its chance


class Estimate(NamedTuple):
    """With a 95% interval."""

    value: float
    low: float
    high: float


def share_estimate(shares: np.ndarray, worth: float = 1) -> Estimate:
    """Of the first agent of a pair."""
    points, against = _bootstrap([PairResults((0, 1), shares, worth)], agents=2)[:, [0, 1], [1, 0]].T
    mean = float(np.nanmean(shares))
    low, high = np.quantile(points / (points + against), [0.025, 0.975]).tolist()
    return Estimate(mean, min(low, mean), max(high, mean))


def elo_ratings(pairs: list[PairResults], agents: int) -> list[Estimate]:
    """Their mean is 0. A lead of 400 means ten points to one."""
    draws = _bootstrap(pairs, agents, draws=max(200, min(_DRAWS, 2 * 10**6 // agents**2)))
    (ratings,) = _fit(_expected_points(pairs, agents)[None])
    lows, highs = np.quantile(_fit(draws), [0.025, 0.975], axis=0)
    if all(pair.is_exact for pair in pairs):
        lows = highs = ratings
    rows = zip(ratings.tolist(), lows.tolist(), highs.tolist(), strict=True)
    return [Estimate(rating, min(low, rating), max(high, rating)) for rating, low, high in rows]


def _expected_points(pairs: list[PairResults], agents: int) -> np.ndarray:
    """(agents, agents): what each took from each other one, in openings."""
    points = np.full((agents, agents), _PRIOR / (agents - 1))
    for (one, other), shares, worth, is_exact in pairs:
        weight = _EXACT if is_exact else worth
        points[one, other] += weight * np.nansum(shares)
        points[other, one] += weight * np.nansum(1 - shares)
    return points


def _bootstrap(pairs: list[PairResults], agents: int, draws: int = _DRAWS) -> np.ndarray:
    """(draws, agents, agents): the same, as it might have come out."""
    rng = np.random.default_rng(0)
    prior = _PRIOR / (agents - 1)
    points = rng.gamma(prior, size=(draws, agents, agents)) + prior / 100
    of_openings = rng.exponential(size=(draws, max(len(pair.shares) for pair in pairs)))
    for (one, other), shares, worth, is_exact in pairs:
        if is_exact:
            weights = np.full((draws, 1), _EXACT)
        elif worth < 1:  # as many samples as there were different games
            weights = rng.gamma(worth, size=(draws, len(shares)))
        else:
            weights = of_openings[:, : len(shares)]
        points[:, one, other] += weights @ np.nan_to_num(shares)
        points[:, other, one] += weights @ np.nan_to_num(1 - shares)
    return points


def _fit(points: np.ndarray) -> np.ndarray:
    """The likeliest ratings (draws, agents) for `points` (draws, agents, agents), by Newton's method."""
    agents = points.shape[1]
    points = points * (1 - np.eye(agents))
    games, logits = points + points.mT, np.zeros(points.shape[:2])
    for _ in range(100):
        expected = 1 / (1 + np.exp(logits[:, None, :] - logits[:, :, None]))  # of the row against the column
        gradient = (points - games * expected).sum(axis=2)
        information = games * expected * (1 - expected)
        # Adding the same to all ratings changes nothing. The 1 pins their sum at 0.
        curvature = np.eye(agents) * information.sum(axis=2, keepdims=True) - information + 1
        step = np.linalg.solve(curvature, gradient[..., None])[..., 0]
        longest = np.abs(step).max(axis=1, keepdims=True)
        logits += step / np.maximum(longest, 1)  # a long step can overshoot
        if longest.max() < 1e-5:
            break
    return _POINTS_PER_LOGIT * logits
