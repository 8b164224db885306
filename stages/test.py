"""Score one network on the test images. By hand, its name is the one argument."""

import json
import sys

from stages import files
from stages.support.answers import answers_to
from stages.support.guards import running_stage
from stages.support.hardware import set_up_torch
from stages.support.networks import network_path
from tictac.game.examples import Examples
from tictac.report.accuracy import scores
from tictac.training.device import move_to
from tictac.vision.networks.catalog import load_model


def main(name: str) -> None:
    model, test = load_model(network_path(name)), Examples.load(files.TEST_IMAGES)
    move_to(model.network, set_up_torch())
    answers = answers_to(test.images, model)
    files.write_table(files.answers_path(name), answers)
    files.write_text(files.answers_path(name).with_suffix(".json"), json.dumps({"parameters": model.parameter_count}))
    metrics = {f"test_{name}": scores(test.labels, answers["predicted"].to_numpy())}
    files.write_metrics(f"test_{name}", metrics)


if __name__ == "__main__":
    main(running_stage().partition("@")[2] or sys.argv[1])
