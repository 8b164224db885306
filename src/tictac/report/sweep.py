"""A sweep's trials as one table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from tictac.report.markdown import table

COLUMNS = ["settings", "metric", "seeds", "mean", "low", "high"]


def over_seeds(trials: Sequence[tuple[Sequence[str], Mapping[str, object]]]) -> pd.DataFrame:
    """A row per metric and group of trials whose overrides differ only in `seed`."""
    values = defaultdict(list)
    for overrides, metrics in trials:
        plain = [override.lstrip("+~-@=") for override in overrides]  # without Hydra's prefixes
        settings = " ".join(override for override in plain if not override.startswith("seed=")) or "default"
        for metric, value in metrics.items():
            if isinstance(value, int | float | np.number | np.bool_):
                values[settings, metric].append(float(value))
    rows = [(*key, len(found), np.mean(found), *mean_interval(found)) for key, found in values.items()]
    return pd.DataFrame(rows, columns=COLUMNS)


def mean_interval(values: Sequence[float]) -> tuple[float, float]:
    """Student's 95% interval for the mean; NaN for a single value."""
    if len(values) < 2:
        return np.nan, np.nan
    margin = stats.t.ppf(0.975, len(values) - 1) * np.std(values, ddof=1) / np.sqrt(len(values))
    return float(np.mean(values) - margin), float(np.mean(values) + margin)


def as_markdown(summary: pd.DataFrame) -> str:
    rows = [
        [settings, metric, seeds, f"{mean:.5g}", "–" if np.isnan(low) else f"{low:.5g} to {high:.5g}"]
        for settings, metric, seeds, mean, low, high in summary[COLUMNS].itertuples(index=False)
    ]
    return table(["Settings", "Metric", "Seeds", "Mean", "95% interval"], rows)
