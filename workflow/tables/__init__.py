"""The generated tables of the README and the manual, each from tracked results."""

from collections.abc import Callable

from workflow.tables import (
    agents,
    benchmarks,
    difficulty,
    generalist,
    larger_boards,
    photo,
    plain_network,
    pretraining,
    unseen,
    vision,
)

_MODULES = (
    vision,
    pretraining,
    unseen,
    difficulty,
    generalist,
    larger_boards,
    plain_network,
    agents,
    photo,
    benchmarks,
)
TABLES: dict[str, Callable[[], str]] = {each.__name__: each for module in _MODULES for each in module.TABLES}
