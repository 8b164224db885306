"""Ending the processes that another has started."""

from collections.abc import Callable
from contextlib import suppress

import psutil


def kill_descendants(pid: int | None = None, only: Callable[[psutil.Process], bool] = bool) -> None:
    """Of the process `pid`, by default this one, at any depth."""
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):  # it may have ended meanwhile
                if only(process):
                    process.kill()
