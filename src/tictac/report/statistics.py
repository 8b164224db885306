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
    if np.ptp(totals / sizes) == 0:
        # Every resample would score alike, which is no certainty. So each cluster counts as one trial instead.
        return wilson_interval(round(hits.mean() * len(sizes)), len(sizes))
    result = stats.bootstrap(
        (totals, sizes),
        lambda totals, sizes, axis: totals.sum(axis) / sizes.sum(axis),
        paired=True,  # a cluster's hits and its size are drawn together
        method="percentile",
        n_resamples=_RESAMPLES,
        batch=100,  # bounds the memory on large boards
        rng=np.random.default_rng(0),  # fixed, so that equal predictions give equal intervals
    )
    return float(result.confidence_interval.low), float(result.confidence_interval.high)
