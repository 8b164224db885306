"""Runs grouped into configurations, and each configuration set against another."""

import math
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from tictac.core.errors import InputError
from tictac.core.study import SETTING, Study
from tictac.report.seeds import SIGNIFICANCE, holm, p_value

UNSET = "–"  # for a setting that a run's table does not have


class Configuration(NamedTuple):
    """Runs that differ only in their seed."""

    settings: dict[str, str]  # only those in which the configurations differ
    runs: pd.DataFrame
    curves: pd.DataFrame

    def by_seed(self, metric: str) -> dict[str, float]:
        found = self.runs.set_index("seed")[metric].dropna() if metric in self.runs else pd.Series()
        return dict(found.items())

    def values(self, metric: str) -> list[float]:
        return list(self.by_seed(metric).values())


class Difference(NamedTuple):
    size: float  # of the means
    p: float  # corrected for the number of rows; NaN with too few seeds

    @property
    def verdict(self) -> str:
        if math.isnan(self.p):
            return "too few seeds"
        return "beyond noise" if self.p < SIGNIFICANCE else "within noise"


def configurations(studies: Mapping[str, Study]) -> list[Configuration]:
    """In the order of their first runs. Where settings and seed do not tell two runs apart, their source does."""
    runs = pd.concat([study.runs.assign(source=name) for name, study in studies.items()], ignore_index=True)
    whole = Study(runs.drop(columns="source"), pd.DataFrame())
    runs[whole.settings] = runs[whole.settings].replace("", None).fillna(UNSET)
    # A run that was merely repeated is no further seed.
    runs = runs.drop_duplicates([*whole.settings, "seed", *whole.metrics])
    varying = [column for column in whole.settings if runs[column].nunique() > 1]
    for last_resort in ("source", "commit", "run"):
        if runs.duplicated([*varying, "seed"]).any() and last_resort in runs and runs[last_resort].nunique() > 1:
            varying.append(last_resort)
    if (twice := runs.duplicated([*varying, "seed"])).any():
        raise InputError(f"the run {runs['run'][twice].iloc[0]} occurs twice, with different results")

    found = []
    for _, group in runs.groupby(varying or np.zeros(len(runs)), sort=False, dropna=False):
        curves = [
            studies[source].curves[studies[source].curves["run"] == run].assign(seed=seed)
            for source, run, seed in group[["source", "run", "seed"]].itertuples(index=False)
            if len(studies[source].curves)
        ]
        settings = {column.removeprefix(SETTING): str(group[column].iloc[0]) for column in varying}
        found.append(Configuration(settings, group, pd.concat([pd.DataFrame(), *curves])))
    return found


def choose_metrics(studies: Mapping[str, Study], wanted: Sequence[str]) -> list[str]:
    """Those that are named, in whole or by their ending. By default, those in which the runs differ."""
    runs = pd.concat([study.runs[study.metrics] for study in studies.values()]).dropna(axis=1, how="all")
    if not len(runs.columns):
        raise InputError("these runs have no metrics")
    if not wanted:
        return [metric for metric in runs if runs[metric].nunique() > 1] or list(runs)
    chosen = []
    for pattern in wanted:
        fitting = [metric for metric in runs if fnmatchcase(f".{metric}".lower(), f"*.{pattern}".lower())]
        if not fitting:
            raise InputError(f"--metric {pattern}: these runs have {', '.join(runs)}")
        chosen += fitting
    return list(dict.fromkeys(chosen))


def differences(
    rows: Sequence[Configuration], metric: str, against: int | Literal["previous"]
) -> list[Difference | None]:
    """Each row against the row of that index, or against the one above. None where there is nothing to compare."""
    values, pairs = [row.values(metric) for row in rows], {}
    for index, these in enumerate(values):
        other = index - 1 if against == "previous" else against
        if 0 <= other != index and these and values[other]:
            pairs[index] = these, values[other]
    corrected = holm([p_value(*pair) for pair in pairs.values()])
    found = {
        index: Difference(float(np.mean(these) - np.mean(those)), p)
        for (index, (these, those)), p in zip(pairs.items(), corrected, strict=True)
    }
    return [found.get(index) for index in range(len(rows))]
