"""Processes and cores."""

import os
from collections.abc import Callable
from contextlib import suppress

import psutil


def kill_descendants(only: Callable[[psutil.Process], bool] = bool) -> int:
    """Those of this process, at any depth. Returns how many were still alive."""
    killed = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):  # it may have ended meanwhile
            if process.status() != psutil.STATUS_ZOMBIE and only(process):
                process.kill()
                killed += 1
    return killed


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
