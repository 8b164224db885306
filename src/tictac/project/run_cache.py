"""Putting results into DVC's run cache where DVC itself would not."""

from pathlib import Path


def keep_this_run(root: Path, name: str) -> None:
    """For a stage that has just written its outputs. DVC restores such an entry, though it would make none."""
    from dvc.repo import Repo  # which takes a second

    with Repo(str(root)) as repo:
        repo.stage.load_one(str(root / "dvc.yaml"), name).save(run_cache=True)


def keep_last_runs(root: Path, names: list[str]) -> None:
    """A stage's inputs may turn out unchanged after all. DVC then restores its results, even ones that were pulled."""
    if not names:
        return
    from dvc.repo import Repo

    with Repo(str(root)) as repo:
        for stage in repo.index.stages:
            is_named = getattr(stage, "name", None) in names and Path(stage.path).parent.samefile(root)
            if is_named and all(dep.exists for dep in stage.deps) and not any(out.changed() for out in stage.outs):
                repo.stage_cache.save(stage)
