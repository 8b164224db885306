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
from tictac.report.comparison import configurations
from tictac.report.comparison_table import SUMMARY_COLUMNS, summary, summary_as_markdown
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
    plain_name: bool = False,
) -> bool:
    """Whether every trial succeeded. The tables are written anew as each ends."""
    if address and not find_spec("distributed"):
        raise InputError("--address needs Dask: in the checkout, run pip install '.[sweep]'")
    if csv:
        require_replaceable_table(csv, SUMMARY_COLUMNS)
    if runs:
        require_replaceable_study("--runs", runs)
    if csv and runs and csv.resolve() == runs.resolve():
        raise InputError(f"--csv and --runs both name {csv}; they are two tables")
    outlast_the_reader()
    repository = Repository.around(Path())
    row_of = cache(partial(read_run, repository))
    for progress in run_grid(repository, grids, name=name, address=address, workers=workers, plain_name=plain_name):
        if not progress.done:
            continue
        study = study_of(map(row_of, progress.done.values()))
        table = summary(configurations({name: study}), study.metrics)
        if csv:
            write_csv(csv, table)
        if runs:
            study.save(runs)
    if progress.done:
        print(summary_as_markdown(table))
    for trial, reason in progress.failures.items():
        print(f"failed: {' '.join(trial.overrides)}: {reason}", file=sys.stderr)
    if progress.done:
        print(f"For differences, plots and other formats: tictac compare {runs or name}", file=sys.stderr)
    return not progress.failures
