"""`tictac sweep`: a grid of experiments, and its tables."""

import sys
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

from tictac.app.csv_option import require_replaceable_table
from tictac.core.console import outlast_the_reader
from tictac.core.csv_tables import write_csv
from tictac.core.errors import InputError
from tictac.core.study import require_replaceable_study
from tictac.project.git import Repository
from tictac.report.sweep import COLUMNS, as_markdown, over_seeds
from tictac.sweep.grid import Grid, run_grid
from tictac.sweep.records import read_run, study_of


def sweep(
    grids: list[Grid],
    *,
    name: str,
    address: str | None,
    workers: int | None,
    csv: Path | None,
    runs: Path | None,
) -> bool:
    """Whether every trial succeeded. The tables are written anew as each ends."""
    if address and not find_spec("distributed"):
        raise InputError("--address needs Dask: in the checkout, run pip install '.[sweep]'")
    if csv:
        require_replaceable_table(csv, COLUMNS)
    if runs:
        require_replaceable_study("--runs", runs)
    if csv and runs and csv.resolve() == runs.resolve():
        raise InputError(f"--csv and --runs both name {csv}; they are two tables")
    outlast_the_reader()
    repository = Repository.around(Path())
    row_of = cache(partial(read_run, repository))
    for progress in run_grid(repository, grids, name=name, address=address, workers=workers):
        rows = {trial: row_of(experiment) for trial, experiment in progress.done.items()}
        table = over_seeds(
            [(trial.overrides, row.runs[row.metrics].to_dict("index")[0]) for trial, row in rows.items()]
        )
        if csv and rows:
            write_csv(csv, table)
        if runs and rows:
            study_of(rows.values()).save(runs)
    print(as_markdown(table))
    for trial, reason in progress.failures.items():
        print(f"failed: {' '.join(trial.overrides)}: {reason}", file=sys.stderr)
    if rows:
        print(f"For differences, plots and other formats: tictac compare {runs or name}", file=sys.stderr)
    return not progress.failures
