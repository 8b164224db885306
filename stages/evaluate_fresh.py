"""Show every network further images of the test positions: fresh ones, ones with wider shifts, and occluded ones."""

import json
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from stages import files, params
from stages.support.answers import answers_to
from stages.support.drawing import training_images
from stages.support.hardware import set_up_torch
from stages.support.networks import BUILT_IN, network_path, own_recipes
from stages.support.parts import read_part
from stages.support.position_facts import facts_about, with_answers
from tictac.core.errors import InputError
from tictac.dataset.labels import LabelSettings
from tictac.dataset.redraw import redraw, shifts_up_to
from tictac.game.board import board_keys
from tictac.game.examples import Examples
from tictac.game.layout import MAX_SHIFT
from tictac.training.device import move_to
from tictac.vision.model import Model
from tictac.vision.networks.catalog import load_model
from tictac.vision.occlusion import occlusion
from tictac.vision.predict import predict

_OCCLUDED = 4  # right answers of each network, and as many wrong ones


def looked_at(model: Model, rows: pd.DataFrame, fresh: Examples) -> list[dict[str, Any]]:
    """A few right answers and a few wrong ones, with each cell's occlusion."""
    shuffled = rows.sample(frac=1, random_state=0)
    is_right = shuffled["label"] == shuffled["predicted"]
    shown = pd.concat([shuffled[is_right].head(_OCCLUDED), shuffled[~is_right].head(_OCCLUDED)])
    images = fresh.images[shown["image"]]
    drops = occlusion(model.network, images, fresh.game).astype(float).round(4)
    return [
        {key: row[key] for key in ("model", "label", "predicted")} | {"image": image.tolist(), "drops": drop.tolist()}
        for row, image, drop in zip(shown.to_dict("records"), images, drops, strict=True)
    ]


def accuracy_by_shift(models: dict[str, Model], test: Examples) -> pd.DataFrame:
    rows, training = [], training_images()
    for pixels in range(MAX_SHIFT + 1):
        with suppress(InputError):  # marks that start off centre have no room for the widest shifts
            images = redraw(test, training, shifts_up_to(pixels)).images
            right = {name: predict(model.network, images).labels == test.labels for name, model in models.items()}
            rows += [{"model": name, "shift": pixels, "accuracy": hits.mean()} for name, hits in right.items()]
    return pd.DataFrame(rows)


def main() -> None:
    models = {name: load_model(network_path(name)) for name in (*BUILT_IN, *own_recipes())}
    device = set_up_torch()
    for model in models.values():
        move_to(model.network, device)

    test, fresh = read_part("test"), Examples.load(files.FRESH_IMAGES)
    again = np.flatnonzero(np.isin(board_keys(fresh.boards), board_keys(test.boards)))
    answers = {name: answers_to(fresh.images[again], model) for name, model in models.items()}
    table = with_answers(facts_about(fresh, again, params.read("label", LabelSettings)), answers)
    files.write_table(files.DATA / "fresh_predictions.csv", table)
    occluded = [
        each for name, model in models.items() for each in looked_at(model, table[table["model"] == name], fresh)
    ]
    files.write_text(files.DATA / "occlusion.json", json.dumps(occluded))
    files.write_table(files.METRICS / "accuracy_by_shift.csv", accuracy_by_shift(models, test))


if __name__ == "__main__":
    main()
