"""95% intervals."""

import numpy as np
from scipy import stats

_RESAMPLES = 2000


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """For a share of independent trials. Unlike the normal interval it stays sensible near 100%."""
    low, high = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    return float(low), float(high)


def cluster_interval(hits: np.ndarray, clusters: np.ndarray) -> tuple[float, float]:
    """For the mean of `hits` (n,), resampling whole `clusters` (n,), whose members err together."""
    _, cluster_of = np.unique(clusters, return_inverse=True)
    totals, sizes = np.bincount(cluster_of, hits), np.bincount(cluster_of)
    rng = np.random.default_rng(0)  # fixed, so that equal predictions give equal intervals
    draws = (rng.integers(len(sizes), size=len(sizes)) for _ in range(_RESAMPLES))
    low, high = np.percentile([totals[draw].sum() / sizes[draw].sum() for draw in draws], [2.5, 97.5])
    return float(low), float(high)
