"""Score every network on the test images, and work out why it errs."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from stages import files, params
from tictac.dataset.labels import LabelSettings, how_far_ahead, labels_if_other_side_moved
from tictac.dataset.split_file import read_parts
from tictac.game.board import LABEL_NAMES, encode, to_text
from tictac.game.examples import Examples
from tictac.game.symmetry import symmetry_classes
from tictac.game.tactics import kinds
from tictac.report.accuracy import describe, scores
from tictac.report.mistakes import by_cause, by_kind
from tictac.report.turn import by_turn
from tictac.training.device import DeviceName, move_to, pick_device
from tictac.vision.model import Model
from tictac.vision.networks.catalog import load_model
from tictac.vision.networks.thinker import ThinkerRecipe
from tictac.vision.occlusion import occlusion
from tictac.vision.predict import predict
from tictac.vision.recipe import FineTuning

_OCCLUDED = 4  # right answers of each network, and as many wrong ones


def facts_about(examples: Examples, images: np.ndarray, labelling: LabelSettings) -> pd.DataFrame:
    game, boards = examples.game, examples.boards[images]
    return pd.DataFrame(
        {
            "image": images,
            "board": to_text(boards),
            "label": examples.labels[images],
            "label_if_passed": labels_if_other_side_moved(game, boards, labelling),
            "kind": kinds(game, boards),
            "symmetry_class": symmetry_classes(game, boards),
            "standing": how_far_ahead(game, boards, examples.labels[images], labelling),
        }
    )


def judge(models: dict[str, Model], examples: Examples, facts: pd.DataFrame) -> pd.DataFrame:
    tables = []
    for name, model in models.items():
        prediction = predict(model.network, examples.images[facts["image"]])
        read = None if prediction.boards is None else to_text(prediction.boards)
        tables.append(facts.assign(model=name, predicted=prediction.labels, board_read=read))
    leading = ["model", "image", "board", "label", "predicted"]
    return pd.concat(tables).set_index(leading).reset_index()


def looked_at(name: str, model: Model, judged: list[tuple[pd.DataFrame, Examples]]) -> list[dict[str, Any]]:
    """A few right answers and a few wrong ones, from the test images and then the fresh, with each cell's occlusion."""
    shown = []
    for is_right in (True, False):
        found = [
            (row, examples.images[row["image"]])
            for table, examples in judged
            for rows in [table[(table["model"] == name) & ((table["label"] == table["predicted"]) == is_right)]]
            for row in rows.sample(frac=1, random_state=0).head(_OCCLUDED).to_dict("records")
        ]
        shown += found[:_OCCLUDED]
    drops = occlusion(model.network, np.stack([image for _, image in shown]), model.config.board)
    return [
        {key: row[key] for key in ("model", "label", "predicted")} | {"image": image.tolist(), "drops": drop.tolist()}
        for (row, image), drop in zip(shown, drops.astype(float).round(4), strict=True)
    ]


def main() -> None:
    recipes = {
        "cnn": params.read("cnn", FineTuning).model_dump(),
        "resnet": params.read("resnet", FineTuning).model_dump(),
        "effnet": params.read("effnet", FineTuning).model_dump(),
        "thinker": params.read("thinker", ThinkerRecipe).model_dump(),
    }
    own = json.loads(files.OWN_RECIPES.read_text("utf-8"))
    recipes |= {
        name: recipe | {"architecture": recipe["file"] or recipe["architecture"]} for name, recipe in own.items()
    }
    labelling, device = params.read("label", LabelSettings), pick_device(params.read("device", DeviceName))
    published = json.loads(Path("assets/published/vision.json").read_text())
    models = {name: load_model(files.model_path(f"own/{name}" if name in own else name)) for name in recipes}
    for model in models.values():
        move_to(model.network, device)

    examples, fresh = Examples.load(files.IMAGES), Examples.load(files.FRESH_IMAGES)
    test = np.flatnonzero(read_parts(files.SPLIT, len(examples)) == "test")
    again = np.flatnonzero(np.isin(encode(fresh.boards), encode(examples.boards[test])))
    on_test = judge(models, examples, facts_about(examples, test, labelling))
    on_fresh = judge(models, fresh, facts_about(fresh, again, labelling))
    files.write_table(files.DATA / "predictions.csv", on_test)
    files.write_table(files.DATA / "fresh_predictions.csv", on_fresh)
    judged = [(on_test, examples), (on_fresh, fresh)]
    occluded = [each for name, model in models.items() for each in looked_at(name, model, judged)]
    files.write_text(files.DATA / "occlusion.json", json.dumps(occluded))

    metrics, table = {}, []
    for name, model in models.items():
        rows = on_test[on_test["model"] == name]
        metrics[name] = scores(rows["label"].to_numpy(), rows["predicted"].to_numpy())
        about = describe(recipes[name], published)
        table.append({"model": name, **metrics[name], "parameters": model.parameter_count, **about})
        named = {column: np.take(LABEL_NAMES, rows[column]) for column in ("label", "predicted")}
        files.write_table(files.METRICS / "confusion" / f"{name}.csv", pd.DataFrame(named))
    files.write_metrics("accuracy", metrics)
    files.write_table(files.METRICS / "accuracy.csv", pd.DataFrame(table))
    files.write_table(files.DATA / "errors_by_kind.csv", by_kind(on_test))
    # The test images alone hold too few mistakes to tell their causes apart.
    on_both = pd.concat([on_test, on_fresh], ignore_index=True)
    files.write_table(files.DATA / "errors_by_cause.csv", by_cause(on_both).merge(by_turn(on_both), on="model"))


if __name__ == "__main__":
    main()
