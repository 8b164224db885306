"""What the stages that train a network share. `section` is a network's key in params.yaml, such as cnn or own.mine."""

import sys
from functools import partial

from stages import files, params
from stages.support.hardware import set_up_torch
from stages.support.resuming import checkpoint_folder
from tictac.core.seeds import derive_seed
from tictac.game.examples import Examples
from tictac.game.game import Game
from tictac.training.run import Tracking
from tictac.training.weights import weights_of
from tictac.vision.config import Architectures, require_architecture
from tictac.vision.model import Model
from tictac.vision.networks.parts import idle_keys
from tictac.vision.recipe import FineTuning, Recipe
from tictac.vision.trainer import Trainer, best_epoch


def seed_of(section: str) -> int:
    return derive_seed(params.read("seed", int), section)


def build(section: str, recipe: Recipe, architectures: Architectures, board: Game) -> Model:
    require_architecture(section, recipe.architecture, architectures)
    return Model.build(recipe.config(board), architectures, seed_of(section))


def fit(section: str, recipe: Recipe, model: Model, train: Examples, validation: Examples) -> dict[str, float]:
    """Train the model in place, write its curve, and return its metrics."""
    seed, device = seed_of(section), set_up_torch()
    if isinstance(recipe, FineTuning) and recipe.weights:
        from tictac.vision.pretrained import load_pretrained  # its libraries take a second to import

        load_pretrained(model, recipe.weights, f"{section}.weights")
    for key in idle_keys(recipe, model.network):
        print(f"note: {section}.{key} does not apply to {model.config.architecture}", file=sys.stderr)
    inputs = [model.sources, *weights_of(model.network).values(), *vars(train).values(), *vars(validation).values()]
    trainer = Trainer(
        model.network, recipe, train=train, validation=validation, device=device, seed=seed, name=section, own=model.own
    )
    folder = checkpoint_folder(section, recipe, seed, trainer.hardware, *inputs)
    history = trainer.fit(
        Tracking(folder / "last.safetensors", partial(files.write_curve, section.removeprefix("own.")))
    )
    best = history[best_epoch(history, recipe.best_by)]
    metrics = {"validation_accuracy": best["validation_accuracy"], "best_epoch": best["epoch"]}
    head_epochs = sum(row["phase"] == "head" for row in history)  # which a stop rule may have cut short
    return metrics | ({"head_epochs": head_epochs} if head_epochs else {})
