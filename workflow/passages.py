"""The generated passages of the README and the manual, each from tracked results."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from tictac.core.csv_tables import read_csv
from tictac.core.study import FOLDER, Study
from tictac.report.comparison import configurations
from tictac.report.comparison_table import estimate_in_words
from tictac.report.markdown import count, interval, percent, table

# The paper's networks: their rows in our tables, and their keys in assets/published/vision.json.
NETWORKS = {
    "CNN": ("cnn", "paper_cnn"),
    "ResNet50": ("resnet", "resnet50"),
    "EfficientNetV2": ("effnet", "efficientnet_v2_m"),
}


def _json(path: str) -> Any:
    return json.loads(Path(path).read_text("utf-8"))


def _with_interval(scores: Any) -> str:
    return f"{percent(scores['accuracy'])} ({interval(scores['low'], scores['high'], 1)})"


def headline() -> str:
    ours, published = _json("metrics/accuracy.json"), _json("assets/published/vision.json")["accuracy"]
    seen, unseen = _json("metrics/split.json")["split"]["test_position_seen"], _json("metrics/unseen.json")["unseen"]
    parameters = read_csv(Path("metrics/accuracy.csv")).set_index("model").loc["thinker", "parameters"]
    rows = [[name, percent(published[key]), _with_interval(ours[row])] for name, (row, key) in NETWORKS.items()]
    thinker = f"Our thinker: {count(parameters)} parameters, told the lines and that the sides alternate"
    rows.append([thinker, "", _with_interval(ours["thinker"])])
    return (
        table(["Network", "Published (validation, one run)", "Ours (test, one run, 95% interval)"], rows)
        + "\n\nBoth columns have the paper's heuristic labels and its split by image, so "
        f"{percent(seen, 0)} of our test images show a position\nthat is also in training. Graded by perfect play on "
        "[positions that it never saw](docs/findings.md#unseen-positions),\nnor any mirror image of them, the thinker "
        f"scores **{_with_interval(unseen)}** over five folds."
    )


def published_figures() -> str:
    published = _json("assets/published/vision.json")
    columns = published["accuracy"], *(published["notebook"][f"{part}_accuracy"] for part in ("validation", "test"))
    header = ["Network", "The paper, as test accuracy", "The notebook, validation at epoch 100", "The notebook, test"]
    return table(header, [[name, *(percent(each[key]) for each in columns)] for name, (_, key) in NETWORKS.items()])


def qlearn_seeds() -> str:
    (runs,) = configurations({"": Study.load(FOLDER / "qlearn-seeds.csv")})
    columns = {
        "Wins against random": "qlearn.mean_win",
        "Can be beaten moving first": "qlearn.first.beatable",
        "Moving second": "qlearn.second.beatable",
    }
    return table(list(columns), [[estimate_in_words(metric, runs.values(metric)) for metric in columns.values()]])


def _runs(study: str) -> pd.DataFrame:
    return Study.load(FOLDER / f"{study}.csv").runs


def _span(values: pd.Series, written: Callable[[float], str] = percent) -> str:
    return " to ".join(dict.fromkeys(map(written, (values.min(), values.max()))))


def dqn_studies() -> str:
    def row(name: str, board: str) -> list[str]:
        runs, seats = _runs(name), ("dqn.first", "dqn.second")
        return [
            name,
            board,
            str(len(runs)),
            *(_span(runs[f"{seat}.win"]) for seat in seats),
            *(_span(runs[f"{seat}.ways_to_beat"], count) for seat in seats),
            _span(runs["dqn.optimal_moves"]),
        ]

    boards = {"dqn-seeds": "3×3", "dqn-3x4": "3×4", "dqn-4x4-three": "4×4, three", "dqn-4x4-four": "4×4, four"}
    header = ["Name", "Board", "Seeds", "Wins against random, moving first", "Second"]
    header += ["Ways to beat it, moving first", "Second", "Optimal moves"]
    return table(header, [row(*study) for study in boards.items()])


PASSAGES: dict[str, Callable[[], str]] = {
    passage.__name__: passage for passage in (headline, published_figures, qlearn_seeds, dqn_studies)
}
