"""The 95% interval of a share."""

import math
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(successes: float, trials: int) -> tuple[float, float]:
    """For independent trials. Unlike the normal interval it stays sensible near 0 and 100%."""
    middle = (successes + _Z**2 / 2) / (trials + _Z**2)
    margin = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4) / (trials + _Z**2)
    return middle - margin if successes else 0.0, middle + margin if successes < trials else 1.0
