"""The time that each network needs to reach its published accuracy, and 99.5%, beside the paper's plain loop.

Both sides are scored on the validation images after every epoch, and that is part of their time. The plain loop
would need hours, so it is stopped after `--allow` times as long as ours took.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np

from benchmarks.default_data import EXAMPLES
from benchmarks.plain_loop import PlainLoop
from benchmarks.record import record
from stages import params
from stages.support.training import build, seed_of
from tictac.dataset.splits import TRAIN, VALIDATION, SplitSettings, split_images
from tictac.training.checkpoint import History
from tictac.training.device import DeviceName, pick_device
from tictac.training.run import Tracking
from tictac.vision.networks.catalog import ARCHITECTURES
from tictac.vision.pretrained import load_pretrained
from tictac.vision.recipe import FineTuning
from tictac.vision.trainer import Trainer
from workflow.tables.benchmarks import GOAL, Curve, seconds_to, time_in_words

DEVICE = pick_device(params.read("device", DeviceName))
PUBLISHED = json.loads(Path("assets/published/vision.json").read_text())["accuracy"]
_PARTS = split_images(EXAMPLES, np.zeros(len(EXAMPLES), bool), params.read("split", SplitSettings), seed_of("split"))
TRAINING, VALIDATING = EXAMPLES[_PARTS == TRAIN], EXAMPLES[_PARTS == VALIDATION]


def our_curve(section: str, recipe: FineTuning) -> Curve:
    model, curve = build(section, recipe, ARCHITECTURES, EXAMPLES.game), []
    if recipe.weights:
        load_pretrained(model, recipe.weights, f"{section}.weights")

    def note_the_time(history: History) -> None:
        curve.extend((time.perf_counter() - start, row["validation_accuracy"]) for row in history[-1:])

    start, seed = time.perf_counter(), seed_of(section)
    trainer = Trainer(
        model.network, recipe, train=TRAINING, validation=VALIDATING, device=DEVICE, seed=seed, name=section
    )
    trainer.fit(Tracking(on_epoch=note_the_time))
    return curve


def plain_curve(recipe: FineTuning, limit: float) -> Curve:
    loop, curve = PlainLoop(recipe.config(EXAMPLES.game), recipe.weights, TRAINING, DEVICE), []
    start = time.perf_counter()
    while not curve or (curve[-1][0] < limit and curve[-1][1] < GOAL):
        for _ in loop.epoch():
            if time.perf_counter() - start > limit:
                break
        accuracy = loop.accuracy(VALIDATING)
        curve.append((time.perf_counter() - start, accuracy))
    return curve


def measure(section: str, allow: float) -> None:
    recipe = params.read(section, FineTuning).model_copy(update={"stop_at": GOAL})
    ours = our_curve(section, recipe)
    plain = plain_curve(recipe, allow * ours[-1][0])
    for goal in filter(None, (PUBLISHED.get(recipe.architecture), GOAL)):
        line = f"{recipe.architecture} to {goal:.2%}: tictac {time_in_words(goal, ours)}"
        line += f", plain loop {time_in_words(goal, plain)}"
        needed = seconds_to(goal, ours)
        if needed:
            theirs = seconds_to(goal, plain)
            line += f", {theirs / needed:.1f} x" if theirs else f", over {plain[-1][0] / needed:.1f} x"
        print(line, flush=True)
    rows = [
        {"architecture": recipe.architecture, "loop": name, "seconds": seconds, "validation_accuracy": accuracy}
        for name, curve in {"tictac": ours, "plain": plain}.items()
        for seconds, accuracy in curve
    ]
    record(f"time_to_accuracy-{section}", rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=["cnn", "resnet", "effnet"])
    parser.add_argument("--allow", type=float, default=1)
    arguments = parser.parse_args()
    for section in arguments.sections:
        measure(section, arguments.allow)
