"""Reading finished DVC experiments back, as the rows of a study."""

import json
import re
import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from dvc.repo import Repo
from dvc.stage import Stage
from dvc.utils.flatten import flatten
from dvc.utils.serialize import load_path

from tictac.core.study import FOLDER, SETTING, Study


class Run(NamedTuple):
    name: str
    revision: str  # of git: the experiment itself
    commit: str  # that it started from
    overrides: Sequence[str] | None = None  # None where they are not known
    targets: Sequence[str] = ()  # none means every stage
    uncommitted_edits: bool = False


def find_runs(repo: Repo, pattern: str) -> list[Run]:
    """The experiments of that name, of a sweep of that name, or that fit a pattern with *."""
    return [
        Run(name, revision, commit)
        for commit, experiments in repo.experiments.ls(all_commits=True).items()
        for name, revision in sorted(experiments)
        if fnmatchcase(name, pattern) or re.fullmatch(re.escape(pattern) + "-[0-9a-f]{8}", name)
    ]


def has_edits(repo: Repo) -> bool:
    """Whether a tracked file differs from the last commit. The tables of other studies do not count."""
    staged, unstaged, _ = repo.scm.status(untracked_files="no")
    changed = [*unstaged, *(name for names in staged.values() for name in names)]
    return not all(Path(name).is_relative_to(FOLDER) for name in changed)


def study_of(repo: Repo, runs: Sequence[Run]) -> Study:
    """A setting gets a column if any run overrides it. Where the overrides are not known, every setting does."""
    overridden = {override.lstrip("+~").partition("=")[0] for run in runs for override in run.overrides or ()}
    starts, rows, curves = tuple(f"{key}." for key in overridden), [], [pd.DataFrame()]
    for run in runs:
        with repo.switch(run.revision):
            params = flatten(load_path(repo.fs.join(repo.root_dir, "params.yaml"), repo.fs))
            stages = [stage for stage in _current_stages(repo) if not run.targets or _name(stage) in run.targets]
            outs = [out for stage in stages for out in stage.outs if repo.fs.isfile(out.fs_path)]
            metrics = [flatten(load_path(out.fs_path, repo.fs)) for out in outs if out.metric]
            curves += [_curve(repo, run, out) for out in outs if Path(out.def_path).parent.name == "curves"]
        settings = {
            SETTING + key: _as_text(value)
            for key, value in params.items()
            if key != "seed" and (run.overrides is None or f"{key}.".startswith(starts))
        }
        scores = {
            key: value for each in metrics for key, value in each.items() if isinstance(value, int | float | None)
        }
        source = {"commit": run.commit, "uncommitted_edits": run.uncommitted_edits}
        row = {"run": run.name, "seed": _as_text(params.get("seed")), **settings, **scores, **source}
        rows.append(row | {"overrides": shlex.join(run.overrides or ())})
    return Study(pd.DataFrame(rows), pd.concat(curves, ignore_index=True))


def _name(stage: Stage) -> str:
    return getattr(stage, "name", "")


def _current_stages(repo: Repo) -> list[Stage]:
    """Those that the lock shows to have run with these settings. Any other still holds the commit's figures."""
    graph, current = repo.index.graph, set[Stage]()
    for stage in TopologicalSorter({stage: set(graph.successors(stage)) for stage in graph}).static_order():
        before = set(graph.successors(stage))
        made = {out.fs_path: out.hash_info.value for other in before for out in other.outs}
        same_inputs = all(made.get(dep.fs_path, dep.hash_info.value) == dep.hash_info.value for dep in stage.deps)
        if before <= current and same_inputs and not any(dep.workspace_status() for dep in stage.params):
            current.add(stage)
    return [
        stage
        for stage in repo.index.stages
        if stage in current and stage.path == repo.fs.join(repo.root_dir, "dvc.yaml")
    ]


def _curve(repo: Repo, run: Run, out: Any) -> pd.DataFrame:
    """A curve's first column says how far the learning had got: epochs or episodes."""
    with repo.fs.open(out.fs_path, "rb") as file:
        curve = pd.read_csv(file).select_dtypes("number")
    about = {"run": run.name, "curve": Path(out.def_path).stem, "x_name": curve.columns[0]}
    return pd.DataFrame({**about, "x": curve.iloc[:, 0], **curve.iloc[:, 1:]})


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
