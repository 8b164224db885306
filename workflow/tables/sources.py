"""Reading the tracked results, and putting a figure into words."""

import json
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import pandas as pd

from tictac.core.csv_tables import read_csv
from tictac.core.study import FOLDER, Study
from tictac.report.comparison import Configuration, configurations
from tictac.report.comparison_table import estimate_in_words
from tictac.report.markdown import interval, percent

Run = dict[Any, Any]  # a row of a study's table


def read_json(path: str) -> Any:
    return json.loads(Path(path).read_text("utf-8"))


def measured(benchmark: str) -> pd.DataFrame:
    return read_csv(FOLDER / "benchmarks" / f"{benchmark}.csv")


def study(name: str) -> list[Configuration]:
    """In the order of its grid."""
    return configurations({name: Study.load(FOLDER / f"{name}.csv")})


def one_run(name: str) -> Run:
    (run,) = Study.load(FOLDER / f"{name}.csv").runs.to_dict("records")
    return run


def runs_with_curves(name: str) -> list[tuple[Run, pd.DataFrame]]:
    """None if the experiment has no table."""
    path = FOLDER / f"{name}.csv"
    if not path.exists():
        return []
    runs, curves = Study.load(path)
    return [(run, curves[curves["run"] == run["run"]]) for run in runs.to_dict("records")]


def with_interval(scores: Any) -> str:
    return f"{percent(scores['accuracy'])} ({interval(scores['low'], scores['high'], 1)})"


def over_seeds(runs: Configuration, metric: str) -> str:
    return estimate_in_words(metric, runs.values(metric))


def span(runs: Configuration, metric: str, written: Callable[[float], str] = percent) -> str:
    return lowest_and_highest(runs.values(metric), written)


def lowest_and_highest(values: Collection[float], written: Callable[[float], str]) -> str:
    return " to ".join(dict.fromkeys(map(written, (min(values), max(values)))))
