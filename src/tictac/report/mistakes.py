"""Why a model errs. Each function takes rows as in data/predictions.csv."""

import numpy as np
import pandas as pd

from tictac.game.tactics import KINDS

TURN_DECIDES, TURN_IRRELEVANT = "the turn decides", "the turn does not matter"


def by_kind(predictions: pd.DataFrame) -> pd.DataFrame:
    """Accuracy per kind of position, and again by whether the label hangs on the turn."""
    table = []
    for model, rows in predictions.groupby("model", sort=False):
        right, turn_decides = rows["label"] == rows["predicted"], rows["label"] != rows["label_if_passed"]
        groups = {kind: rows["kind"] == kind for kind in KINDS}
        if rows["label_if_passed"].notna().all():
            groups |= {TURN_DECIDES: turn_decides, TURN_IRRELEVANT: ~turn_decides}
        table += [
            {
                "model": model,
                "kind": kind,
                "images": member.sum(),
                "wrong": (member & ~right).sum(),
                "accuracy": right[member].mean(),
            }
            for kind, member in groups.items()
        ]
    return pd.DataFrame(table)


def by_cause(predictions: pd.DataFrame) -> pd.DataFrame:
    """A row per model, counting its mistakes by cause."""
    return pd.DataFrame({"model": model, **_causes(rows)} for model, rows in predictions.groupby("model", sort=False))


def _causes(rows: pd.DataFrame) -> dict[str, float]:
    mistakes = rows[rows["label"] != rows["predicted"]]
    names_cells = rows["board_read"].notna().all()
    misread = mistakes["board_read"] != mistakes["board"]
    # The answer would have been right with the other side to move.
    wrong_turn = mistakes["predicted"] == mistakes["label_if_passed"]
    counts = {
        "images": len(rows),
        "mistakes": len(mistakes),
        "misread": misread.sum() if names_cells else np.nan,
        "misjudged": (~misread).sum() if names_cells else np.nan,
    }
    if rows["label_if_passed"].isna().any():
        return counts
    return counts | {
        "turn_decides_share": (rows["label"] != rows["label_if_passed"]).mean(),
        "turn_decides": (mistakes["label"] != mistakes["label_if_passed"]).sum(),
        "wrong_turn": wrong_turn.sum(),
        "wrong_turn_read_right": (wrong_turn & ~misread).sum() if names_cells else np.nan,
    }
