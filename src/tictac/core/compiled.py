"""Compiling a function with numba, and keeping the result for the next run wherever that can be done."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import njit
from numba.core import event


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator. The function releases the GIL, so that threads can search side by side."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # numba found no folder that it may write to
            return njit(nogil=True, **options)(function)

    return decorate


class _FirstCompilation(event.Listener):
    """numba announces a compilation only if its cache lacks the function."""

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("tictac."):
            _say_so()

    def on_end(self, _: event.Event) -> None:
        pass


@cache
def _say_so() -> None:
    print("note: compiling the search, which takes some seconds the first time", file=sys.stderr, flush=True)


event.register("numba:compile", _FirstCompilation())
