"""The generalist's scores and its part of the report. `rows` are as in data/generalist_predictions.csv."""

from typing import Any

import pandas as pd

from tictac.report.markdown import count, figure, percent, table
from tictac.report.statistics import cluster_interval

OPENING = 3  # marks, or fewer


def _counts(rows: pd.DataFrame) -> dict[str, float]:
    wrong, misread = rows["predicted"] != rows["minimax"], rows["board_read"] != rows["board"]
    return {
        "accuracy": float((~wrong).mean()),
        "misread": int((wrong & misread).sum()),
        "misjudged": int((wrong & ~misread).sum()),
    }


def summary(rows: pd.DataFrame) -> dict[str, Any]:
    low, high = cluster_interval((rows["predicted"] == rows["minimax"]).to_numpy(), rows["symmetry_class"].to_numpy())
    return {
        **_counts(rows),
        "low": low,
        "high": high,
        "opening_accuracy": _counts(rows[rows["marks"] <= OPENING])["accuracy"],
        "from_boards_accuracy": float((rows["from_board"] == rows["minimax"]).mean()),
    }


def by_marks(rows: pd.DataFrame) -> pd.DataFrame:
    """With the groups and columns of data/unseen_scores.csv, so that the two can be drawn together."""
    groups = {"all": rows} | {f"marks: {marks}": group for marks, group in rows.groupby("marks")}
    return pd.DataFrame(
        {"group": name, "judge": "generalist", "positions": len(group), **_counts(group)}
        for name, group in groups.items()
    )


def generalist_section(scores: pd.DataFrame, unseen: pd.DataFrame) -> list[str]:
    judges = list(unseen["judge"].unique())
    others = unseen.pivot(index="group", columns="judge", values="accuracy")
    rows = [
        [
            row["group"],
            count(row["positions"]),
            percent(row["accuracy"]),
            *(count(row[cause]) for cause in ("misread", "misjudged")),
            *(percent(others[judge][row["group"]]) for judge in judges),
        ]
        for row in scores.to_dict("records")
    ]
    header = ["Positions", "Number", "Generalist", "Wrong: misread", "Misjudged"]
    return [
        "## A game that it never saw",
        "The generalist learned from the solver's labels in other line games, and is told this one's lines. It judges "
        "each position once, on a fresh image, through a reader that learned only marks. The last four columns are "
        "the five folds above: a different test, whose networks learn from other positions of this very game.",
        figure("generalist_test", "Games with random lines, and then this one"),
        table([*header, judges[0], "Plain network", "The paper's heuristic", "Commonest label"], rows),
        figure("generalist", "The generalist's accuracy by number of marks, beside the five folds"),
    ]
