"""Running trials, and bringing each home as a DVC experiment as soon as it ends."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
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
    options: Sequence[str] = ()  # further ones for `dvc repro`


class Progress(NamedTuple):
    done: dict[Trial, Experiment]  # now or earlier, in the order of the grid
    failures: dict[Trial, str]  # why those failed


def run_grid(
    repository: Repository,
    grids: Sequence[Grid],
    *,
    name: str,
    address: str | None,
    workers: int | None,
    plain_name: bool = False,  # if there is only one trial, its experiment gets `name` itself, with no hash after it
) -> Iterator[Progress]:
    """How far it has got: at the start, and after each trial."""
    if not re.fullmatch(r"\w[\w-]*", name, re.ASCII):
        raise InputError(f"--name {name!r}: use letters, digits, - and _")
    refuse_decimal_commas("\n".join(each for grid in grids for each in grid.overrides), "-S")
    planner = Planner(repository)
    points = [(point, grid.targets, grid.options) for grid in grids for point in points_of(grid.overrides)]
    trials = list(dict.fromkeys(planner.trial(name, *point) for point in points))
    saved, failures = repository.experiments_by_subject(), dict[Trial, str]()

    def progress() -> Progress:
        return Progress({trial: saved[_subject(trial)] for trial in trials if _subject(trial) in saved}, failures)

    missing, tree = [trial for trial in trials if _subject(trial) not in saved], planner.working_tree()
    _log(f"{len(trials)} trials, {len(missing)} to run" + (", with your uncommitted edits" if tree.has_edits else ""))
    yield progress()
    if not missing:
        return
    project = Project(repository.archive(tree.tree), tree.ignored_inputs, remote=None)
    if address:
        from tictac.sweep.cluster import run_on_cluster  # Dask is an extra

        ended = run_on_cluster(replace(project, remote=_default_remote(repository)), missing, address)
    else:  # the output of several trials at once could not be read
        ended = run_here(project, missing, repository.root, workers, show=sys.stderr.write if len(trials) == 1 else len)
    with closing(ended):  # type: ignore[type-var]
        for number, (trial, outcome) in enumerate(ended, 1):
            label = repository.free_name(name) if plain_name and len(trials) == 1 else trial.name
            if isinstance(outcome, str):
                failures[trial], status = outcome, "failed"
            else:
                saved[_subject(trial)] = _save(repository, tree, trial, outcome, label)
                status = f"done, but not pushed ({outcome.not_pushed})" if outcome.not_pushed else "done"
            yield progress()
            _log(f"[{number}/{len(missing)}] {label} {status}: {' '.join(trial.overrides)}")


def _subject(trial: Trial) -> str:
    """Of its commit's message, by which a repeated grid knows it."""
    return f"Experiment {trial.name}"


def _save(repository: Repository, tree: WorkingTree, trial: Trial, outcome: Outcome, name: str) -> Experiment:
    asked = {"overrides": trial.overrides, "targets": trial.targets, "uncommitted_edits": tree.has_edits}
    message = f"{_subject(trial)}\n\n{json.dumps(asked)}\n"
    return repository.save_experiment(name, tree.commit, repository.tree_with(tree.tree, outcome.changes), message)


def _default_remote(repository: Repository) -> tuple[str, str] | None:
    config = Config(str(repository.root / ".dvc"))
    name = config["core"].get("remote")
    return (name, config["remote"][name.lower()]["url"]) if name else None


def _log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
