"""The generated passages of the README and the manual, each from tracked results."""

from collections.abc import Callable

from workflow.passages import agents, generalist, photo, vision

PASSAGES: dict[str, Callable[[], str]] = {
    passage.__name__: passage for module in (vision, generalist, agents, photo) for passage in module.PASSAGES
}
