"""Timing several ways of doing one job in the same run."""

import time
from collections.abc import Callable, Mapping

from benchmarks.record import Row


def seconds(job: Callable[[], object], repeats: int = 3) -> float:
    """The best of a few runs, since other programs only ever add time."""

    def once() -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def compare(title: str, unit: str, rates: Mapping[str, float]) -> list[Row]:
    """The first entry is the baseline."""
    baseline = next(iter(rates.values()))
    print(title)
    for name, rate in rates.items():
        print(f"  {name:36}{rate:16,.1f} {unit} a second{rate / baseline:10,.2f} x")
    return [{"job": title, "way": name, "unit": unit, "per_second": rate} for name, rate in rates.items()]
