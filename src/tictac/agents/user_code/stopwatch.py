"""Timing a process and all that it starts, without the time in which they waited for a core."""

import time
from contextlib import suppress
from pathlib import Path

import psutil

from tictac.core.clock import running_and_queued

_SECONDS_PER_LISTING = 0.5  # finding a process's descendants takes some milliseconds


class Stopwatch:
    def __init__(self, pid: int) -> None:
        self._pid, self._family, self._listed = pid, [pid], -_SECONDS_PER_LISTING
        self._threads: dict[Path, tuple[float, float]] = {}  # also those that have ended

    def read(self) -> tuple[float, float, float]:
        """The clock on the wall, and the seconds that its threads together have run and have waited for a core."""
        if time.monotonic() - self._listed > _SECONDS_PER_LISTING:
            with suppress(psutil.Error):
                self._family = [self._pid, *(each.pid for each in psutil.Process(self._pid).children(recursive=True))]
            self._listed = time.monotonic()
        for pid in self._family:
            with suppress(OSError):
                for thread in Path(f"/proc/{pid}/task").iterdir():
                    self._threads[thread] = max(running_and_queued(thread), self._threads.get(thread, (0, 0)))
        running, queued = (sum(each[column] for each in self._threads.values()) for column in (0, 1))
        return time.monotonic(), running, queued


def seconds_between(start: tuple[float, float, float], end: tuple[float, float, float]) -> float:
    """Many threads of its own also keep each other waiting, so what they have computed counts in any case."""
    elapsed, running, queued = (after - before for before, after in zip(start, end, strict=True))
    return min(elapsed, max(running, elapsed - queued))
