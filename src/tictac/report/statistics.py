"""The 95% interval of a share whose trials come in clusters."""

import numpy as np
from scipy import stats


def cluster_interval(hits: np.ndarray, clusters: np.ndarray) -> tuple[float, float]:
    """For the mean of `hits` (n,), where the members of each of the `clusters` (n,) may all err together.

    It is Clopper and Pearson's interval on Kish's effective number of clusters. Resampling the clusters instead would
    be too sure of itself near 100%, where a sample holds few mistakes to resample.
    """
    sizes = np.unique(clusters, return_counts=True)[1]
    trials = sizes.sum() ** 2 / np.square(sizes).sum()  # their number, or fewer if their sizes differ
    right, wrong = trials * hits.mean(), trials * (1 - hits.mean())
    low = stats.beta.ppf(0.025, right, wrong + 1) if right else 0
    high = stats.beta.ppf(0.975, right + 1, wrong) if wrong else 1
    return float(low), float(high)
