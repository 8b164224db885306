"""A sweep's trials as one long table, with a row per metric."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tictac.report.markdown import table
from tictac.report.seeds import FEWEST_SEEDS, estimate

COLUMNS = ["settings", "metric", "seeds", "mean", "low", "high"]


def over_seeds(trials: Sequence[tuple[Sequence[str], Mapping[str, object]]]) -> pd.DataFrame:
    """A row per metric and group of trials whose overrides differ only in `seed`."""
    values: dict[tuple[str, str], list[Any]] = defaultdict(list)
    for overrides, metrics in trials:
        plain = [override.lstrip("+~-@=") for override in overrides]  # without Hydra's prefixes
        settings = " ".join(override for override in plain if not override.startswith("seed=")) or "default"
        for metric, value in metrics.items():
            if isinstance(value, int | float | np.number | np.bool_):
                values[settings, metric].append(value)
    rows = [(*key, len(found), np.mean(found), *mean_interval(found, key[1])) for key, found in values.items()]
    return pd.DataFrame(rows, columns=COLUMNS)


def mean_interval(values: Sequence[float], metric: str = "") -> tuple[float, float]:
    """The 95% interval for the mean; NaN for too few values, or equal ones."""
    found = estimate(metric, values)
    return found.low, found.high


def as_markdown(summary: pd.DataFrame) -> str:
    def interval(seeds: int, low: float, high: float) -> str:
        if seeds < FEWEST_SEEDS:
            return "too few seeds"
        return "same in every seed" if np.isnan(low) else f"{low:.5g} to {high:.5g}"

    rows = [
        [settings, metric, seeds, f"{mean:.5g}", interval(seeds, low, high)]
        for settings, metric, seeds, mean, low, high in summary[COLUMNS].itertuples(index=False)
    ]
    return table(["Settings", "Metric", "Seeds", "Mean", "95% interval"], rows)
