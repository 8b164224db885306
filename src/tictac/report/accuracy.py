"""A row of the accuracy table."""

from typing import Any

import numpy as np

from tictac.core.intervals import wilson_interval

_RECIPE_WORDS = {
    "cell_loss": "auxiliary loss on the cells (weight {:g})",
    "augment": "symmetry augmentation",
    "schedule": "one-cycle schedule",
    "learning_rate": "rate {:g}",
    "weight_decay": "weight decay {:g}",
    "batch": "batch {}",
    "epochs": "{} epochs",
    "clip": "gradient clipping",
    "adam_beta2": "Adam's β₂ {:g}",
    "soft_start": "a soft start",
    "late": "a late phase",
    "softmax_twice": "softmax twice",
}


def scores(labels: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    right = labels == predicted
    low, high = wilson_interval(int(right.sum()), len(right))
    return {
        "accuracy": float(right.mean()),
        "low": low,
        "high": high,
        "balanced_accuracy": balanced_accuracy(labels, predicted),
    }


def balanced_accuracy(labels: np.ndarray, predicted: np.ndarray) -> float:
    """The mean, over the labels that occur, of the share that is judged right."""
    return float(np.mean([(predicted[labels == label] == label).mean() for label in np.unique(labels)]))


def describe(recipe: dict[str, Any], published: dict[str, Any]) -> dict[str, Any]:
    """What was trained, and how that differs from the paper."""
    changes = [
        words.format(recipe[key]) for key, words in _RECIPE_WORDS.items() if recipe[key] != published["recipe"][key]
    ]
    return {
        "published": published["accuracy"].get(recipe["architecture"]),
        "architecture": recipe["architecture"],
        "pretrained": recipe.get("weights") or "no",
        "recipe_changes": ", ".join(changes) or "the paper's recipe",
    }
