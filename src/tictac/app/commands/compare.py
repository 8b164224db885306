"""`tictac compare`: studies, sweeps and experiments in one table."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from tictac.core.csv_tables import as_csv
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.study import FOLDER, Study, as_number_if_negative
from tictac.core.whole_files import replacing, require_replaceable
from tictac.project.git import Experiment, Repository
from tictac.report.comparison import choose_metrics, configurations
from tictac.report.comparison_table import Comparison
from tictac.report.side_by_side import by_model

PICTURE_TYPES = (".png", ".pdf", ".svg")


def load_studies(sources: Sequence[str]) -> dict[str, Study]:
    return {source: _load(source) for source in sources}


def _load(source: str) -> Study:
    """A source is a table's path, or else names a study, DVC experiments or a commit."""
    if exists(source) and not Path(source).is_dir():
        return Study.load(Path(source))
    path = FOLDER / f"{source.removesuffix('.grid')}.csv"
    table = Study.load(path) if exists(path) else None
    try:
        repository = Repository.around(Path())
    except InputError as error:
        if table:
            return table
        raise InputError(f"{source}: no such file; for an experiment or a commit, {error}") from None

    from tictac.sweep.records import find_experiments, read_run, study_of

    experiments = find_experiments(repository, source)
    if table and not _has_newer_runs(repository, experiments, table):
        return table
    if table:
        print(f"note: {source} means your own runs of that name; the study is {path.as_posix()}", file=sys.stderr)
    commit = repository.resolve(source)
    if commit and not experiments:
        experiments = [Experiment(source, commit, commit)]
    if not experiments:
        studies = ", ".join(sorted(path.stem for path in FOLDER.glob("*.csv"))) or "none"
        raise InputError(f"{source}: no such table, experiment or commit; the studies in {FOLDER} are: {studies}")
    return study_of(read_run(repository, experiment) for experiment in experiments)


def _has_newer_runs(repository: Repository, experiments: Sequence[Experiment], table: Study) -> bool:
    """Whether any of the experiments ran here after all of the table's."""
    listed = set(table.runs["run"])
    for experiment in reversed(repository.experiments()):
        if experiment.name in listed or experiment in experiments:
            return experiment.name not in listed
    return False


def compare(
    sources: Sequence[str],
    *,
    metrics: Sequence[str],
    table_format: str,
    against: str,
    each_seed: bool,
    plot: Path | None,
    curve: str | None,
    versus: str | None,
    models_as_rows: bool,
) -> None:
    if plot and plot.suffix.lower() not in PICTURE_TYPES:
        raise InputError(f"--plot {plot}: should end in {', '.join(PICTURE_TYPES)}")
    if plot:
        # Each of the three formats names the program that drew it.
        require_replaceable("--plot", plot, lambda old: b"Matplotlib" in old.read_bytes())
    if (curve or versus) and not plot or curve and versus:
        raise InputError("either --curve or --versus chooses what --plot FILE draws")
    studies = load_studies(sources)
    if models_as_rows:
        chosen = choose_metrics(studies, metrics)
        unchosen = {name: set(study.metrics) - set(chosen) for name, study in studies.items()}
        studies = {
            name: by_model(study._replace(runs=study.runs.drop(columns=list(unchosen[name]))))
            for name, study in studies.items()
            if unchosen[name] != set(study.metrics)
        }
        metrics = ["*"]
    rows = configurations(studies)
    comparison = Comparison(rows, choose_metrics(studies, metrics), _row_to_compare_with(against, len(rows)), each_seed)
    if plot:
        _plot(comparison, curve, versus, plot)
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


def _plot(comparison: Comparison, curve: str | None, versus: str | None, path: Path) -> None:
    os.environ["MPLBACKEND"] = "agg"  # a notebook passes on its own, which this environment may lack
    from tictac.report.learning_curves import draw_curves
    from tictac.report.setting_plot import draw_against

    rows = comparison.rows
    drawing = draw_against(rows, comparison.metrics, versus) if versus else draw_curves(rows, curve)
    with replacing(path) as partial:
        drawing.savefig(partial, dpi=150)
