"""A bar for work that turns out to take a while."""

import sys
import threading

from tqdm import tqdm


def progress_bar(title: str, unit: str, total: int | None = None) -> tqdm:
    """On a terminal or in a notebook, after two seconds. Work in a thread is part of something with its own bar."""
    is_watched = "ipykernel" in sys.modules or sys.stderr.isatty()
    is_main = threading.current_thread() is threading.main_thread()
    return tqdm(desc=title, unit=unit, total=total, delay=2, leave=False, disable=not (is_watched and is_main))
