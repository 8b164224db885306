"""`tictac compare`: studies, sweeps and experiments in one table."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from tictac.core.csv_tables import as_csv
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.study import FOLDER, Study, as_number_if_negative
from tictac.report.comparison import Configuration, choose_metrics, configurations
from tictac.report.comparison_table import Comparison

PICTURE_TYPES = (".png", ".pdf", ".svg")


def load_studies(sources: Sequence[str]) -> dict[str, Study]:
    """A source is a table's path, or else the name of a tracked study, or else names DVC experiments."""
    tables = {}
    for source in sources:
        candidates = (Path(source), FOLDER / f"{source.removesuffix('.grid')}.csv")
        if path := next((path for path in candidates if exists(path) and not path.is_dir()), None):
            tables[source] = Study.load(path)
    experiments = {source: _experiments(source) for source in sources if source not in tables}
    if tables and experiments:
        # An experiment has every setting, and a table only those that its study changed.
        together = pd.concat([study.runs[study.settings] for study in experiments.values()])
        kept = {*together.columns[together.nunique(dropna=False) > 1], *(c for t in tables.values() for c in t.runs)}
        for source, study in experiments.items():
            experiments[source] = study._replace(runs=study.runs.drop(columns=list(set(study.settings) - kept)))
    return {source: (tables | experiments)[source] for source in sources}


def _experiments(source: str) -> Study:
    from dvc.exceptions import DvcException
    from dvc.repo import Repo
    from dvc.scm import NoSCM

    from tictac.sweep.records import Run, find_runs, study_of

    try:
        with Repo() as repo:
            if not isinstance(repo.scm, NoSCM):
                if runs := find_runs(repo, source):
                    return study_of(repo, runs)
                if repo.scm.has_rev(source):
                    commit = repo.scm.resolve_rev(source)
                    return study_of(repo, [Run(source, commit, commit)])
    except DvcException as error:
        raise InputError(f"{source}: no such file, and DVC cannot read it: {' '.join(str(error).split())}") from None
    studies = ", ".join(sorted(path.stem for path in FOLDER.glob("*.csv"))) or "none"
    raise InputError(f"{source}: no such table, experiment or commit; the studies in {FOLDER} are: {studies}")


def compare(
    sources: Sequence[str],
    *,
    metrics: Sequence[str],
    table_format: str,
    against: str,
    each_seed: bool,
    plot: Path | None,
    curve: str | None,
) -> None:
    if plot and plot.suffix.lower() not in PICTURE_TYPES:
        raise InputError(f"--plot {plot}: should end in {', '.join(PICTURE_TYPES)}")
    if curve and not plot:
        raise InputError("--curve chooses what --plot draws; add --plot FILE")
    studies = load_studies(sources)
    rows = configurations(studies)
    comparison = Comparison(rows, choose_metrics(studies, metrics), _row_to_compare_with(against, len(rows)), each_seed)
    if plot:
        _plot(rows, curve, plot)
    if table_format == "csv":
        sys.stdout.write(as_csv(comparison.as_numbers().map(as_number_if_negative), float_format="%.8g"))
    else:
        sys.stdout.write(comparison.as_latex() if table_format == "latex" else comparison.as_markdown())


def _row_to_compare_with(against: str, rows: int) -> int | Literal["previous"]:
    if against.lower() == "previous":
        return "previous"
    if against not in map(str, range(1, rows + 1)):
        raise InputError(f"--against {against}: should be previous, or a row's number from 1 to {rows}")
    return int(against) - 1


def _plot(rows: Sequence[Configuration], curve: str | None, path: Path) -> None:
    os.environ["MPLBACKEND"] = "agg"  # a notebook passes on its own, which this environment may lack
    from tictac.report.learning_curves import draw_curves

    drawing = draw_curves(rows, curve)
    path.parent.mkdir(parents=True, exist_ok=True)
    drawing.savefig(path, dpi=150)
