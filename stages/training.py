"""What the stages that train a network share."""

import pandas as pd

from stages import files, params
from stages.resuming import checkpoint_folder
from tictac.core.errors import InputError
from tictac.core.seeds import derive_seed
from tictac.game.examples import Examples
from tictac.vision.device import DeviceName, pick_device
from tictac.vision.model import Architectures, Model, weights_of
from tictac.vision.pretrained import load_pretrained
from tictac.vision.recipe import FineTuning, Recipe
from tictac.vision.trainer import Trainer, best_epoch


def fit(
    name: str, recipe: Recipe, architectures: Architectures, train: Examples, validation: Examples
) -> tuple[Model, dict[str, float]]:
    """Train the network of section `name` and write its curve. Returns it with its metrics."""
    if recipe.architecture not in architectures:
        raise InputError(f'{name}.architecture = "{recipe.architecture}": should be {" or ".join(architectures)}')
    seed = derive_seed(params.read("seed", int), name)
    device = pick_device(params.read("device", DeviceName))
    model = Model.build(recipe.blueprint(train.shape), architectures, seed)
    if isinstance(recipe, FineTuning) and recipe.weights:
        load_pretrained(model, recipe.weights, f"{name}.weights")
    inputs = [*weights_of(model.network).values(), *vars(train).values(), *vars(validation).values()]
    trainer = Trainer(model.network, recipe, train=train, validation=validation, device=device, seed=seed, name=name)
    with checkpoint_folder(name, recipe, seed, trainer.hardware, *inputs) as folder:
        history = trainer.fit(folder / "last.safetensors")
    files.write_table(files.METRICS / "curves" / f"{name}.csv", pd.DataFrame(history))
    best = history[best_epoch(history, recipe.best_by)]
    return model, {"validation_accuracy": best["validation_accuracy"], "best_epoch": best["epoch"]}
