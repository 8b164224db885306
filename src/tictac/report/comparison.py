"""Runs grouped into configurations, and each configuration set against another."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import compress
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from tictac.core.errors import InputError
from tictac.core.study import SETTING, Study
from tictac.report.seeds import SIGNIFICANCE, holm, p_value

UNSET = "–"  # for a setting that a run's table does not have
# At null these settings mean the whole training set, whose size is in that metric.
_SIZES = {"split.train_images": "split.train", "split.train_positions": "split.train_positions"}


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
    """In the order of their first runs. Runs are pooled only if nothing but the seed sets their origins apart."""
    runs = pd.concat([study.runs.assign(source=name) for name, study in studies.items()], ignore_index=True)
    metrics = Study(runs.drop(columns="source"), pd.DataFrame()).metrics
    origins = _what_sets_apart(runs)
    runs, varying = runs.drop(columns=origins.columns, errors="ignore").join(origins), list(origins)
    # A run that was merely repeated is no further seed.
    runs = runs.drop_duplicates([*varying, "seed", *metrics])
    if varying and runs.duplicated([*varying, "seed"]).any():
        # One table may hold runs of different stages, such as two networks, which share their settings and no metric.
        measured = runs[[metric for metric in metrics if not metric.startswith("split.")]].notna()
        times = measured.groupby([runs[key] for key in (*varying, "seed")], dropna=False).sum()
        if measured.any(axis=1).all() and times.le(1).all(axis=None):
            sections = measured.apply(lambda row: dict.fromkeys(key.split(".")[0] for key in row.index[row]), axis=1)
            runs, varying = runs.assign(measures=sections.map(", ".join)), [*varying, "measures"]
    for last_resort in ("source", "commit", "run"):
        is_new = last_resort in runs and last_resort not in varying
        if runs.duplicated([*varying, "seed"]).any() and is_new and runs[last_resort].nunique() > 1:
            varying.append(last_resort)
    twice = runs.duplicated([*varying, "seed"])
    if twice.any():
        raise InputError(f"the run {runs['run'][twice].iloc[0]} occurs twice, with different results")

    found = []
    for _, group in runs.groupby(varying or np.zeros(len(runs)), sort=False, dropna=False):
        curves = [
            studies[source].curves[studies[source].curves["run"] == run].assign(seed=seed)
            for source, run, seed in group[["source", "run", "seed"]].itertuples(index=False)
            if len(studies[source].curves)
        ]
        settings = {column.removeprefix(SETTING): str(group[column].iloc[0]) for column in varying}
        for setting, size in _SIZES.items():
            if settings.get(setting) == "null" and size in group and group[size].notna().all():
                settings[setting] = str(round(group[size].mean()))  # which can vary a little with the seed
        found.append(Configuration(settings, group, pd.concat([pd.DataFrame(), *curves])))
    return found


def _what_sets_apart(runs: pd.DataFrame) -> pd.DataFrame:
    """A column for each setting in which the runs differ, and one if their code or their input files do."""
    cells = runs.replace("", None).astype(object).where(lambda table: table.notna(), None).to_dict("records")
    origins = [json.loads(row["origin"]) if row.get("origin") else None for row in cells]
    settings = [
        {SETTING + key: value for key, value in (origin["settings"] if origin else {}).items()}
        | {key: str(value) for key, value in row.items() if str(key).startswith(SETTING) and value is not None}
        for row, origin in zip(cells, origins, strict=True)
    ]
    # A run knows a setting, or its absence, if its stages read that section. Without an origin, any may matter.
    sections = [set(map(_section, each)) if origin else None for each, origin in zip(settings, origins, strict=True)]
    in_a_column = [column for column in runs if column.startswith(SETTING)]
    columns = {}
    for key in dict.fromkeys([*in_a_column, *(key for each in settings for key in each)]):
        values = [each.get(key, UNSET) for each in settings]
        matters = [key in in_a_column if read is None else _section(key) in read for read in sections]
        if len(set(compress(values, matters))) > 1:
            columns[key] = values
    code = _code_of(cells, origins)
    if len(set(code)) > 1:
        columns["code" if all(origins) else "commit"] = code
    return pd.DataFrame(columns, runs.index)


def _section(column: str) -> str:
    _, section, *rest = column.split(".")
    return f"own.{rest[0]}" if section == "own" and rest else section


def _code_of(rows: Sequence[Mapping[Any, Any]], origins: Sequence[Any]) -> list[str]:
    """For each run, a short name of its code and input files."""
    if not all(origins):  # the commit is then all that is known, and says nothing of edits
        edited = [str(row.get("uncommitted_edits")).lower() == "true" for row in rows]
        return [
            str(row.get("commit") or UNSET)[:7] + (f", edited for {row['source']}" if is_edited else "")
            for row, is_edited in zip(rows, edited, strict=True)
        ]
    hashes = pd.DataFrame([origin["code"] | origin["inputs"] for origin in origins])
    differing = hashes.loc[:, hashes.nunique() > 1]
    return [hashlib.sha256(repr(row).encode()).hexdigest()[:7] for row in differing.to_numpy().tolist()]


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
