"""Passages about speed and memory, from the tables that `benchmarks/` writes."""

from collections.abc import Callable

import pandas as pd

from tictac.core.csv_tables import read_csv
from tictac.core.study import FOLDER
from tictac.report.markdown import count, percent, table


def _measured(name: str) -> pd.DataFrame:
    return read_csv(FOLDER / "benchmarks" / f"{name}.csv")


def _rounded(number: float) -> str:
    """Two significant digits: a shared machine's timings are good for no more."""
    return f"{float(f'{number:.2g}'):,.10g}"


def speeds() -> str:
    lines = []
    for name in ("render", "qlearn", "epoch", "command"):
        for job, ways in _measured(name).groupby("job", sort=False):
            *baselines, ours = ways.to_dict("records")
            rate = f"{_rounded(ours['per_second'])} {ours['unit']}"
            ratios = [f"{_rounded(ours['per_second'] / each['per_second'])} × {each['way']}" for each in baselines]
            lines.append([name, job, rate, "; ".join(ratios)])
    return table(["Name", "Job", "Ours, each second", "Speed against a baseline in the same run"], lines)


def dqn_against_open_spiel() -> str:
    def span(values: pd.Series, written: Callable[[float], str]) -> str:
        return " to ".join(dict.fromkeys(map(written, (values.min(), values.max()))))

    columns: dict[str, tuple[str, Callable[[float], str]]] = {
        "Seconds": ("seconds", count),
        "Games": ("games", count),
        "Wins against random, moving first": ("first_win", percent),
        "Second": ("second_win", percent),
        "Ways to beat it, both seats": ("ways_to_beat", count),
        "Optimal moves": ("optimal_moves", percent),
    }
    lines = [
        [learner, len(runs), *(span(runs[column], written) for column, written in columns.values())]
        for learner, runs in _measured("dqn").groupby("learner", sort=False)
    ]
    return table(["Learner", "Seeds", *columns], lines)


def server_memory() -> str:
    peaks = _measured("server_memory").set_index("after").peak_mb
    lines = [[after, count(peak), f"{peak / peaks.iloc[0]:.1f}"] for after, peak in peaks.items()]
    return table(["After", "Peak MB so far", "Times the first"], lines)


PASSAGES = (speeds, dqn_against_open_spiel, server_memory)
