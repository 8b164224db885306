"""Time that does not depend on how busy the machine is."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tictac.core.errors import InputError

_elsewhere = threading.local()


def checked_seconds(seconds: float, name: str = "seconds") -> float:
    if not 0 < seconds <= 10**6:  # which NaN fails too
        raise InputError(f"{name} = {seconds}: should be above 0, and at most a million")
    return seconds


def work_seconds() -> float:
    """A clock for this thread: its processor time, and the time that it has spent on others' work by `charge`."""
    return time.thread_time() + getattr(_elsewhere, "seconds", 0.0)


def charge(seconds: float) -> None:
    _elsewhere.seconds = getattr(_elsewhere, "seconds", 0.0) + seconds


@contextmanager
def charging_its_sleep() -> Iterator[None]:
    """For a user's function, which may wait for a file, a server or another process."""
    elapsed, computed = seconds_not_queued(), time.thread_time()
    try:
        yield
    finally:
        charge(max(0, (seconds_not_queued() - elapsed) - (time.thread_time() - computed)))


def seconds_not_queued() -> float:
    """The clock on the wall, stopped while this thread waits for a core."""
    return time.monotonic() - running_and_queued(Path(f"/proc/self/task/{threading.get_native_id()}"))[1]


def running_and_queued(thread: Path) -> tuple[float, float]:
    """The seconds that a thread has had a core, and has waited for one. Only Linux says, in its folder of /proc."""
    with suppress(OSError, ValueError):
        running, queued, _ = (thread / "schedstat").read_text().split()
        return int(running) / 1e9, int(queued) / 1e9
    return 0.0, 0.0
