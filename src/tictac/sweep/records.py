"""Reading finished DVC experiments back, as the rows of a study."""

import json
import re
import shlex
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import pandas as pd

from tictac.core.study import SETTING, Study, setting_as_text
from tictac.project.git import Experiment, Repository
from tictac.project.origin import Origins
from tictac.project.params_file import PARAMS, flatten, parse
from tictac.project.pipeline import is_result
from tictac.project.upgrade import upgraded
from tictac.sweep.plan import key_of, stages_named


def find_experiments(repository: Repository, pattern: str) -> list[Experiment]:
    """Those of that name, of a sweep of that name, or that fit a pattern with *."""
    return [
        experiment
        for experiment in repository.experiments()
        if fnmatchcase(experiment.name, pattern) or re.fullmatch(re.escape(pattern) + "-[0-9a-f]{8}", experiment.name)
    ]


def study_of(runs: Iterable[Study]) -> Study:
    """Several runs as one table. A setting that has a column for any of them gets its value in every row."""
    runs = list(runs)
    table = pd.concat([run.runs for run in runs], ignore_index=True)
    study = Study(table, pd.concat([run.curves for run in runs], ignore_index=True))
    for column in study.settings:
        known = [json.loads(origin)["settings"].get(column.removeprefix(SETTING)) for origin in table["origin"]]
        table[column] = table[column].fillna(pd.Series(known, dtype=object))
    order = ["run", "seed", *study.settings, *study.metrics, "commit", "uncommitted_edits", "overrides", "origin"]
    return study._replace(runs=table[order])


def read_run(repository: Repository, experiment: Experiment) -> Study:
    """One row, with the figures of those stages only whose results belong to the experiment's settings and code."""
    with repository.copy_of(experiment.revision) as root:
        origins, asked = Origins(root, whole=False), _what_was_asked(repository, experiment)
        named = stages_named(asked.get("targets", ()), origins.pipeline)
        stages = [origins.pipeline[name] for name in named if not origins.why_stale(name)]
        metrics = [flatten(parse(root / file)) for stage in stages for file in stage.metrics if (root / file).is_file()]
        if "split" not in named and any("data/split.csv" in stage.deps for stage in stages):
            metrics.append(_about_the_split(origins))
        outs = [root / out for stage in stages for out in stage.outs if Path(out).parent.name == "curves"]
        curves = [_curve(experiment.name, path) for path in outs if path.is_file()]
        origin = origins.origin(stage.name for stage in stages)
        edits = [path for path in repository.differing(*experiment[1:]) if not is_result(path, origins.pipeline)]
    settings, committed = (_settings_at(repository, revision) for revision in experiment[1:])
    overridden = tuple(f"{key_of(override)}." for override in asked.get("overrides", ()))
    shown = [key for key in settings if f"{key}.".startswith(overridden) or settings[key] != committed.get(key)]
    origin["settings"] = {key: setting_as_text(value) for key, value in origin["settings"].items() if key != "seed"}
    row = {
        "run": experiment.name,
        "seed": settings.get("seed"),
        **{SETTING + key: settings[key] for key in shown if key != "seed"},
        **{key: value for each in metrics for key, value in each.items() if isinstance(value, int | float | None)},
        "commit": experiment.commit,
        "uncommitted_edits": asked.get("uncommitted_edits", bool(set(edits) - {str(PARAMS)})),
        "overrides": shlex.join(asked.get("overrides", ())),
        "origin": json.dumps(origin, sort_keys=True),
    }
    return Study(pd.DataFrame([row]), pd.concat([pd.DataFrame(), *curves], ignore_index=True))


def _about_the_split(origins: Origins) -> dict[str, Any]:
    """No accuracy can be read without the size of its training set and the leakage."""
    if origins.why_stale("split"):
        return {}
    metrics = flatten(parse(origins.root / "metrics/split.json"))
    return {key: value for key, value in metrics.items() if key not in ("split.validation", "split.test")}


def _what_was_asked(repository: Repository, experiment: Experiment) -> dict[str, Any]:
    """Our trials say it in their commit's message. A plain `dvc exp run` does not."""
    message = repository.text("log", "--format=%b", "--max-count=1", experiment.revision)
    return json.loads(message) if message.startswith('{"overrides"') else {}


def _settings_at(repository: Repository, revision: str) -> dict[str, str]:
    text = (repository.read(revision, str(PARAMS)) or b"").decode("utf-8-sig")
    return {key: setting_as_text(value) for key, value in flatten(parse(upgraded(text))).items()}


def _curve(run: str, path: Path) -> pd.DataFrame:
    """A curve's first column says how far the learning had got: epochs or episodes."""
    curve = pd.read_csv(path).select_dtypes("number")
    about = {"run": run, "curve": path.stem, "x_name": curve.columns[0]}
    return pd.DataFrame({**about, "x": curve.iloc[:, 0], **curve.iloc[:, 1:]})
