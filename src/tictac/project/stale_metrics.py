"""Emptying the metrics that no longer belong to the project's settings and code.

DVC shows whatever a file of metrics holds. After a run of some stages it would put the figures of all the others,
which came with the commit, beside the new settings.
"""

from pathlib import Path

from tictac.core.whole_files import write_text
from tictac.project.origin import Origins
from tictac.project.run_cache import keep_last_runs

EMPTY = "{}\n"


def empty_stale_metrics(root: Path) -> list[str]:
    """Returns the stages whose metrics it emptied."""
    origins = Origins(root)
    stale = {
        name: files
        for name, stage in origins.pipeline.items()
        if (files := [root / file for file in stage.metrics if _holds_figures(root / file)]) and origins.why_stale(name)
    }
    keep_last_runs(root, [name for name in stale if _has_its_outputs(origins, name)])
    for file in (file for files in stale.values() for file in files):
        if file.is_symlink():  # into the cache of DVC, which must stay as it is
            file.unlink()
        write_text(file, EMPTY)
    return list(stale)


def _holds_figures(file: Path) -> bool:
    return file.is_file() and file.suffix in (".json", ".yaml", ".yml") and file.read_bytes() != EMPTY.encode()


def _has_its_outputs(origins: Origins, name: str) -> bool:
    return name in origins.lock and all((origins.root / out).exists() for out in origins.pipeline[name].outs)
