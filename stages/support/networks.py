"""The networks of the accuracy table, the user's included."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from stages import files
from tictac.core.csv_tables import read_csv
from tictac.core.emptied import is_gone

BUILT_IN = ("cnn", "resnet", "effnet", "thinker")


def own_recipes() -> dict[str, Any]:
    return dict(json.loads(files.OWN_RECIPES.read_text("utf-8")))


def network_path(name: str) -> Path:
    return files.model_path(name if name in BUILT_IN else f"own/{name}")


def tested_networks() -> list[str]:
    """Those whose answers to the test images are current. After a whole rebuild, that is all."""
    names = [*BUILT_IN, *own_recipes()] if files.OWN_RECIPES.is_file() else []
    results = {name: (files.answers_path(name), files.METRICS / f"test_{name}.json") for name in names}
    return [name for name, paths in results.items() if not any(map(is_gone, paths))]


def fresh_predictions() -> pd.DataFrame | None:
    """None if they are stale, which shows in the one output of their stage that git holds."""
    path = files.DATA / "fresh_predictions.csv"
    return None if is_gone(path) or is_gone(files.METRICS / "accuracy_by_shift.csv") else read_csv(path)
