"""Training one row of the accuracy table."""

import pandas as pd

from stages import files, params
from stages.training import fit
from tictac.game.examples import Examples
from tictac.vision.model import Architectures
from tictac.vision.predict import predict
from tictac.vision.recipe import Recipe


def train_on_split(name: str, recipe: Recipe, architectures: Architectures) -> None:
    score_test = params.read("score_test", bool)
    examples, parts = Examples.load(files.IMAGES), pd.read_csv(files.SPLIT)["part"].to_numpy()
    model, metrics = fit(name, recipe, architectures, examples[parts == "train"], examples[parts == "validation"])
    model.save(files.model_path(name))
    if score_test:
        test = examples[parts == "test"]
        metrics["test_accuracy"] = float((predict(model.network, test.images).labels == test.labels).mean())
    files.write_metrics(f"train_{name}", {f"train_{name}": metrics})
