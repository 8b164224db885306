"""Score one network on the test images. By hand, its name is the one argument."""

import json
import sys

import numpy as np

from stages import files
from stages.support.answers import answers_to
from stages.support.guards import running_stage
from stages.support.hardware import set_up_torch
from stages.support.networks import network_path
from stages.support.parts import is_in_training
from tictac.game.examples import Examples
from tictac.report.accuracy import scores
from tictac.training.device import move_to
from tictac.vision.networks.catalog import load_model
from tictac.vision.predict import predict

FEWEST_IMAGES = 20  # the paper's split leaves only a handful of test images unseen, if any


def share(is_right: np.ndarray) -> float | None:
    return float(is_right.mean()) if len(is_right) >= FEWEST_IMAGES else None


def main(name: str) -> None:
    model, test = load_model(network_path(name)), Examples.load(files.TEST_IMAGES)
    move_to(model.network, set_up_torch())
    answers = answers_to(test.images, model)
    files.write_table(files.answers_path(name), answers)

    seen, is_right = Examples.load(files.SEEN_IMAGES), answers["predicted"].to_numpy() == test.labels
    on_seen = predict(model.network, seen.images).labels == seen.labels if len(seen) else np.zeros(0)
    by_leakage = {"seen_accuracy": share(on_seen), "unseen_accuracy": share(is_right[~is_in_training(test)])}
    for_the_report = {"parameters": model.parameter_count, **by_leakage}
    files.write_text(files.answers_path(name).with_suffix(".json"), json.dumps(for_the_report))
    metrics = {f"test_{name}": scores(test.labels, answers["predicted"].to_numpy()) | by_leakage}
    files.write_metrics(f"test_{name}", metrics)


if __name__ == "__main__":
    main(running_stage().partition("@")[2] or sys.argv[1])
