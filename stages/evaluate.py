"""Gather the networks' answers to the test images into the accuracy table, and work out why each network errs."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from stages import files, params
from stages.support.networks import fresh_predictions, own_recipes, tested_networks
from stages.support.position_facts import facts_about, with_answers
from tictac.core.csv_tables import read_csv
from tictac.dataset.labels import LabelSettings
from tictac.game.board import LABEL_NAMES
from tictac.game.examples import Examples
from tictac.report.accuracy import describe, scores_with_interval
from tictac.report.mistakes import by_cause, by_kind
from tictac.report.turn import by_turn
from tictac.vision.networks.thinker import ThinkerRecipe
from tictac.vision.recipe import FineTuning


def main() -> None:
    recipes = {
        "cnn": params.read("cnn", FineTuning).model_dump(),
        "resnet": params.read("resnet", FineTuning).model_dump(),
        "effnet": params.read("effnet", FineTuning).model_dump(),
        "thinker": params.read("thinker", ThinkerRecipe).model_dump(),
    }
    recipes |= {name: own | {"architecture": own["file"] or own["architecture"]} for name, own in own_recipes().items()}
    test, published = Examples.load(files.TEST_IMAGES), json.loads(Path("assets/published/vision.json").read_text())
    facts = facts_about(test, np.arange(len(test)), params.read("label", LabelSettings))
    if not params.read("test_images.folder", str | None):  # then they are numbered as in the data set
        facts["image"] = np.flatnonzero(read_csv(files.SPLIT)["part"] == "test")
    answers = {name: read_csv(files.answers_path(name)) for name in tested_networks()}
    on_test = with_answers(facts, answers)
    files.write_table(files.DATA / "predictions.csv", on_test)

    table = {}
    for name, rows in on_test.groupby("model", sort=False):
        size = json.loads(files.answers_path(name).with_suffix(".json").read_text("utf-8"))["parameters"]
        table[name] = {**scores_with_interval(rows), "parameters": size, **describe(recipes[name], published)}
        named = {column: np.take(LABEL_NAMES, rows[column]) for column in ("label", "predicted")}
        files.write_table(files.METRICS / "confusion" / f"{name}.csv", pd.DataFrame(named))
    files.write_metrics("accuracy", table)
    files.write_table(files.DATA / "errors_by_kind.csv", by_kind(on_test))
    # The test images alone hold too few mistakes to tell their causes apart.
    on_both = pd.concat([on_test, fresh_predictions()], ignore_index=True)
    causes = by_cause(on_both)
    if on_both["label_if_passed"].notna().all():
        causes = causes.merge(by_turn(on_both), on="model")
    files.write_table(files.DATA / "errors_by_cause.csv", causes)


if __name__ == "__main__":
    main()
