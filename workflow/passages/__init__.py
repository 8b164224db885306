"""The generated passages of the README and the manual, each from tracked results."""

from collections.abc import Callable

from workflow.passages import agents, benchmarks, difficulty, further_studies, generalist, photo, unseen, vision

_MODULES = vision, unseen, difficulty, further_studies, generalist, agents, photo, benchmarks
PASSAGES: dict[str, Callable[[], str]] = {each.__name__: each for module in _MODULES for each in module.PASSAGES}
