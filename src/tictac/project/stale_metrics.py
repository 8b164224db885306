"""Emptying the metrics that no longer belong to the project's settings and code.

DVC shows whatever a file of metrics holds. After a run of some stages it would put the figures of all the others,
which came with the commit, beside the new settings.
"""

from pathlib import Path

from tictac.core.whole_files import write_text
from tictac.project.origin import Origins

EMPTY = "{}\n"


def empty_stale_metrics(root: Path) -> list[str]:
    """Returns the stages whose metrics it emptied."""
    origins = Origins(root)
    stale = {
        name: files
        for name, stage in origins.pipeline.items()
        if (files := [root / file for file in stage.metrics if _holds_figures(root / file)]) and origins.why_stale(name)
    }
    _keep_in_the_run_cache(root, [name for name in stale if _has_its_outputs(origins, name)])
    for file in (file for files in stale.values() for file in files):
        if file.is_symlink():  # into the cache of DVC, which must stay as it is
            file.unlink()
        write_text(file, EMPTY)
    return list(stale)


def _holds_figures(file: Path) -> bool:
    return file.is_file() and file.suffix in (".json", ".yaml", ".yml") and file.read_bytes() != EMPTY.encode()


def _has_its_outputs(origins: Origins, name: str) -> bool:
    return name in origins.lock and all((origins.root / out).exists() for out in origins.pipeline[name].outs)


def _keep_in_the_run_cache(root: Path, names: list[str]) -> None:
    """A stage's inputs may turn out unchanged after all. DVC then restores its results, even ones that were pulled."""
    if not names:
        return
    from dvc.repo import Repo

    with Repo(str(root)) as repo:
        for stage in repo.index.stages:
            is_named = getattr(stage, "name", None) in names and Path(stage.path).parent.samefile(root)
            if is_named and all(dep.exists for dep in stage.deps) and not any(out.changed() for out in stage.outs):
                repo.stage_cache.save(stage)
