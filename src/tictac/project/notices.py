"""Telling whoever loads a result that it is out of date."""

from importlib.util import find_spec
from pathlib import Path

from tictac.core.paths import find_project


def why_out_of_date(path: Path) -> str | None:
    """None also for a file that no stage makes, and in the light install, which cannot read the pipeline."""
    root = find_project(path.absolute().parent)
    if not root or not find_spec("dvc"):
        return None
    from tictac.project.origin import Origins  # DVC takes a while to import

    origins, name = Origins(root), (path.parent.resolve() / path.name).relative_to(root).as_posix()
    return origins.why_file_is_stale(name) if origins.maker_of(name) else None
