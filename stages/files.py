"""Where the stages meet, and how they write text."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from tictac.core.csv_tables import write_csv
from tictac.core.tensor_file import read_header
from tictac.core.whole_files import write_text
from tictac.game.game import Game

DATA, MODELS, METRICS = Path("data"), Path("models"), Path("metrics")
POSITIONS = DATA / "positions.safetensors"
LABELS = DATA / "labels.safetensors"
IMAGES = DATA / "images.safetensors"
FRESH_IMAGES = DATA / "fresh_images.safetensors"
TEST_IMAGES = DATA / "test_images.safetensors"
SEEN_IMAGES = DATA / "seen_images.safetensors"  # new images of training positions, made like the test images
TEST_PICTURES = DATA / "test_pictures.csv"  # those of `test_images.folder`
DRAWING = DATA / "drawing.safetensors"
SPLIT = DATA / "split.csv"
ACCURACY, REPORT = METRICS / "accuracy.json", METRICS / "report.md"
OWN_RECIPES = MODELS / "own" / "recipes.json"  # by name, each of the user's networks with its defaults filled in
LEARNERS = MODELS / "learners"  # the tables of the user's own learners
RATED_LEARNERS = LEARNERS / "rated.json"  # those of them that a stage of dvc.yaml makes


def read_game() -> Game:
    return Game.from_keys(read_header(POSITIONS, "positions")["board"])


def model_path(name: str) -> Path:
    return MODELS / f"{name}.safetensors"


def answers_path(name: str) -> Path:
    """Of one network, to the test images."""
    return DATA / "answers" / f"{name}.csv"


def curve_path(name: str) -> Path:
    return METRICS / "curves" / f"{name}.csv"


def write_metrics(name: str, metrics: dict[str, Any]) -> None:
    write_text(METRICS / f"{name}.json", json.dumps(_tidy(metrics), indent=2, allow_nan=False) + "\n")


def write_table(path: Path, table: pd.DataFrame) -> None:
    write_csv(path, table, float_format="%.8g")


def write_curve(name: str, history: list[dict[str, Any]]) -> None:
    """After every epoch, so that `dvc plots show` follows a training."""
    write_table(curve_path(name), pd.DataFrame(history))


def _tidy(value: Any) -> Any:
    """NaN and rounding noise would show up in every `dvc metrics diff`."""
    if isinstance(value, dict):
        return {key: _tidy(item) for key, item in value.items()}
    if isinstance(value, float):
        return None if pd.isna(value) else round(value, 12)
    return value
