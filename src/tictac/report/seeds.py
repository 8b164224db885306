"""What a few seeds can say about a metric, and about the difference between two configurations."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from tictac.core.intervals import wilson_interval

FEWEST_SEEDS = 3  # two give a margin of 12.7 standard errors, which says nothing
SIGNIFICANCE = 0.05
_SHARE = re.compile(
    r"(^|[._])(accuracy|win|draw|low|high|baseline|seen|optimal_moves|share|right)$|(first|second)[._]loss$"
)


class Estimate(NamedTuple):
    seeds: int
    mean: float
    low: float  # of the 95% interval; NaN where `remark` says why there is none
    high: float
    remark: str


def is_yes_or_no(values: Sequence[object]) -> bool:
    return bool(len(values)) and all(isinstance(value, bool | np.bool_) for value in values)


def is_share(metric: str, values: Sequence[float]) -> bool:
    return bool(_SHARE.search(metric)) and all(0 <= value <= 1 for value in values)


def estimate(metric: str, values: Sequence[float]) -> Estimate:
    """Student's interval for the mean, cut to what is possible, or Wilson's for the share of yeses."""
    seeds, mean = len(values), float(np.mean(values)) if len(values) else math.nan
    if seeds < FEWEST_SEEDS:
        return Estimate(seeds, mean, math.nan, math.nan, {0: "not measured", 1: "one run"}.get(seeds, "too few seeds"))
    if is_yes_or_no(values):
        return Estimate(seeds, mean, *wilson_interval(int(sum(values)), seeds), "")
    if min(values) == max(values):  # an interval of no width would claim that no seed could differ
        return Estimate(seeds, mean, math.nan, math.nan, "same in every seed")
    low, high = stats.t.interval(1 - SIGNIFICANCE, seeds - 1, mean, stats.sem(values))
    # Cutting off the impossible never cuts off the true mean, so the interval keeps its 95%.
    lowest, highest = 0 if min(values) >= 0 else -math.inf, 1 if is_share(metric, values) else math.inf
    return Estimate(seeds, mean, max(float(low), lowest), min(float(high), highest), "")


def p_value(these: Sequence[float], those: Sequence[float]) -> float:
    """The chance of so large a difference from the seeds alone: Welch's test, or Fisher's for yes and no."""
    if min(len(these), len(those)) < FEWEST_SEEDS:
        return math.nan
    if is_yes_or_no([*these, *those]):
        return float(stats.fisher_exact([[sum(each), len(each) - sum(each)] for each in (these, those)]).pvalue)
    if np.ptp(these) == np.ptp(those) == 0:
        # Welch's test would divide by zero. Two values are a yes and a no, and seeds may fall that way by chance.
        return p_value([True] * len(these), [bool(these[0] == those[0])] * len(those))
    summaries = [figure for each in (these, those) for figure in (np.mean(each), np.std(each, ddof=1), len(each))]
    return float(stats.ttest_ind_from_stats(*summaries, equal_var=False).pvalue)


def holm(p_values: Sequence[float]) -> np.ndarray:
    """Corrected for their number: among twenty comparisons, one would pass at 5% by luck. NaN stays, uncounted."""
    corrected = np.array(p_values, float)
    rising = np.argsort(corrected)[: np.isfinite(corrected).sum()]  # NaN sorts last
    # The smallest is multiplied by their number, the next by one less, and none may end below the one before.
    corrected[rising] = np.maximum.accumulate(corrected[rising] * np.arange(len(rising), 0, -1)).clip(max=1)
    return corrected
