"""Running trials, and bringing each home as a DVC experiment as soon as it ends."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from dvc.config import Config

from tictac.core.errors import InputError
from tictac.project.git import Experiment, Repository
from tictac.project.params_file import refuse_decimal_commas
from tictac.sweep.local import run_here
from tictac.sweep.plan import Planner, WorkingTree, points_of
from tictac.sweep.trial import Outcome, Project, Trial


class Grid(NamedTuple):
    overrides: Sequence[str]  # as for -S, each with all its values
    targets: Sequence[str]


class Progress(NamedTuple):
    done: dict[Trial, Experiment]  # now or earlier, in the order of the grid
    failures: dict[Trial, str]  # why those failed


def run_grid(
    repository: Repository, grids: Sequence[Grid], *, name: str, address: str | None, workers: int | None
) -> Iterator[Progress]:
    """How far it has got: at the start, and after each trial."""
    if not re.fullmatch(r"\w[\w-]*", name, re.ASCII):
        raise InputError(f"--name {name!r}: use letters, digits, - and _")
    refuse_decimal_commas("\n".join(each for grid in grids for each in grid.overrides), "-S")
    planner = Planner(repository)
    points = [(point, grid.targets) for grid in grids for point in points_of(grid.overrides)]
    trials = list(dict.fromkeys(planner.trial(name, *point) for point in points))
    saved, failures = {each.name: each for each in repository.experiments()}, dict[Trial, str]()

    def progress() -> Progress:
        return Progress({trial: saved[trial.name] for trial in trials if trial.name in saved}, failures)

    missing, tree = [trial for trial in trials if trial.name not in saved], planner.working_tree()
    _log(f"{len(trials)} trials, {len(missing)} to run" + ", with your uncommitted edits" * tree.has_edits)
    yield progress()
    if not missing:
        return
    project = Project(repository.archive(tree.tree), tree.ignored_inputs, _default_remote(repository))
    if address:
        from tictac.sweep.cluster import run_on_cluster

    ended = (
        run_on_cluster(project, missing, address) if address else run_here(project, missing, repository.root, workers)
    )
    with closing(ended):  # type: ignore[type-var]
        for number, (trial, outcome) in enumerate(ended, 1):
            if isinstance(outcome, str):
                failures[trial], status = outcome, "failed"
            else:
                saved[trial.name] = _save(repository, tree, trial, outcome)
                status = f"done, but not pushed ({outcome.not_pushed})" if outcome.not_pushed else "done"
            yield progress()
            _log(f"[{number}/{len(missing)}] {trial.name} {status}: {' '.join(trial.overrides)}")


def run_one(repository: Repository, wanted: Trial, show: Callable[[str], object]) -> Experiment:
    """On this machine, under the first free name that starts with its own, and without a remote."""
    planner = Planner(repository)
    planner.trial(wanted.name, wanted.overrides, wanted.targets)
    tree = planner.working_tree()
    project = Project(repository.archive(tree.tree), tree.ignored_inputs, remote=None)
    ((_, outcome),) = run_here(project, [wanted], repository.root, workers=1, show=show)
    if isinstance(outcome, str):
        raise InputError(f"{wanted.name} failed: {outcome.removeprefix('error: ')}")
    return _save(repository, tree, replace(wanted, name=repository.free_name(wanted.name)), outcome)


def _save(repository: Repository, tree: WorkingTree, trial: Trial, outcome: Outcome) -> Experiment:
    asked = {"overrides": trial.overrides, "targets": trial.targets, "uncommitted_edits": tree.has_edits}
    message = f"Experiment {trial.name}\n\n{json.dumps(asked)}\n"
    return repository.save_experiment(
        trial.name, tree.commit, repository.tree_with(tree.tree, outcome.changes), message
    )


def _default_remote(repository: Repository) -> tuple[str, str] | None:
    config = Config(str(repository.root / ".dvc"))
    name = config["core"].get("remote")
    return (name, config["remote"][name.lower()]["url"]) if name else None


def _log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
