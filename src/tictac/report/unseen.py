"""Scores on unseen positions. Each function takes rows as in data/unseen_predictions.csv."""

import pandas as pd

from tictac.game.board import LABEL_NAMES
from tictac.report.statistics import cluster_interval

BASELINES = ("plain", "heuristic", "commonest")


def _score(rows: pd.DataFrame, column: str) -> dict[str, float]:
    right = (rows[column] == rows["minimax"]).to_numpy()
    low, high = cluster_interval(right, rows["symmetry_class"].to_numpy())
    return {"accuracy": float(right.mean()), "low": low, "high": high}


def summary(rows: pd.DataFrame) -> dict[str, float]:
    baselines = {f"{column}_baseline": _score(rows, column)["accuracy"] for column in BASELINES}
    return {**_score(rows, "predicted"), **baselines}


def breakdown(rows: pd.DataFrame, network: str) -> pd.DataFrame:
    """A row per judge and group: all positions, each number of marks, and each label."""
    groups = {"all": rows}
    groups |= {f"marks: {marks}": group for marks, group in rows.groupby("marks")}
    groups |= {f"label: {name}": rows[rows["minimax"] == label] for label, name in enumerate(LABEL_NAMES)}
    return pd.DataFrame(
        {"group": name, "judge": judge, "positions": len(group), **_score(group, column)}
        for name, group in groups.items()
        for judge, column in [(network, "predicted"), *zip(BASELINES, BASELINES, strict=True)]
        if len(group)
    )
