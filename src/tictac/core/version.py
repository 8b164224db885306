"""The version of the installed package."""

from contextlib import suppress
from importlib import metadata


def version() -> str:
    for distribution in ("tictac", "tictac-lite"):
        with suppress(metadata.PackageNotFoundError):
            return metadata.version(distribution)
    return "unknown"
