"""A row of the accuracy table."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import recall_score

from tictac.report.statistics import cluster_interval

_RECIPE_WORDS = {
    "cell_loss": "auxiliary loss on the cells (weight {:g})",
    "augment": "symmetry augmentation",
    "schedule": "a {} schedule",
    "learning_rate": "rate {:g}",
    "weight_decay": "weight decay {:g}",
    "batch": "batch {}",
    "epochs": "at most {} epochs",
    "clip": "gradient clipping",
    "adam_beta2": "Adam's β₂ {:g}",
    "soft_start": "a soft start",
    "late": "a late phase",
    "muon_rate": "Muon",
    "focus": "hard-example sampling",
    "freeze_after": "the early layers frozen after {} epochs",
    "skip_blocks": "stochastic depth",
    "batch_norm": "batch norm in training",
    "dropout": "dropout {:g}",
    "softmax_twice": "softmax twice",
}


def scores(labels: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """Balanced accuracy is the mean, over the labels that occur, of the share that is judged right."""
    balanced = recall_score(labels, predicted, labels=np.unique(labels), average="macro")
    return {"accuracy": float((labels == predicted).mean()), "balanced_accuracy": float(balanced)}


def scores_with_interval(rows: pd.DataFrame) -> dict[str, float]:
    """For rows as in data/predictions.csv. All images of one symmetry class may be misjudged together."""
    labels, predicted = rows["label"].to_numpy(), rows["predicted"].to_numpy()
    low, high = cluster_interval(labels == predicted, rows["symmetry_class"].to_numpy())
    return {**scores(labels, predicted), "low": low, "high": high}


def describe(recipe: dict[str, Any], published: dict[str, Any]) -> dict[str, Any]:
    """What was trained, and how that differs from the paper."""
    changes = [
        words.format(recipe[key]) for key, words in _RECIPE_WORDS.items() if recipe[key] != published["recipe"][key]
    ]
    changes += [f"its own {part}" for part in ("loss", "optimiser") if recipe.get(f"own_{part}")]
    changes += [f"{name}={value}" for name, value in recipe.get("args", {}).items()]
    return {
        "published": published["accuracy"].get(recipe["architecture"]),
        "architecture": recipe["architecture"],
        "pretrained": recipe.get("weights") or "no",
        "recipe_changes": ", ".join(changes) or "the paper's recipe",
    }
