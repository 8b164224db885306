"""A study with a row per network or learner, so that two of them meet in one test and one panel."""

import json
import re
from typing import Any

import pandas as pd

from tictac.core.study import ABOUT, SETTING, Study

MODEL = f"{SETTING}model"


def by_model(study: Study) -> Study:
    """`test_cnn.accuracy` becomes the metric `test_accuracy` of a run whose setting `model` is cnn.

    The settings of the other models are left out of its row.
    """
    models = list(dict.fromkeys(map(_model_of, study.metrics)))
    rows = []
    for run in study.runs.to_dict("records"):
        for model in models:
            metrics = {_without_model(key): run[key] for key in study.metrics if _model_of(key) == model}
            if any(pd.notna(value) for value in metrics.values()):
                rows.append(_row(run, model, models) | metrics)
    curves = study.curves
    if len(curves):
        curves = curves.assign(run=curves["run"] + "/" + curves["curve"], curve="by " + curves["x_name"])
    return Study(pd.DataFrame(rows).astype(object), curves)


def _model_of(metric: str) -> str:
    return re.sub(r"^(train|test)_", "", metric.partition(".")[0])


def _without_model(metric: str) -> str:
    stage, _, name = metric.partition(".")
    return f"test_{name}" if stage.startswith("test_") and name else name or metric


def _row(run: dict[Any, Any], model: str, models: list[str]) -> dict[str, Any]:
    def concerns_it(key: str) -> bool:
        section = key.removeprefix(SETTING).removeprefix("own.").partition(".")[0]
        return section == model or section not in models

    row = {key: value for key, value in run.items() if key in ABOUT} | {"run": f"{run['run']}/{model}", MODEL: model}
    if isinstance(row.get("origin"), str) and row["origin"]:
        origin = json.loads(row["origin"])
        origin["settings"] = {key: value for key, value in origin["settings"].items() if concerns_it(key)}
        row["origin"] = json.dumps(origin)
    return row | {key: value for key, value in run.items() if key.startswith(SETTING) and concerns_it(key)}
