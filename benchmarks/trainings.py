"""Every kind of network that the project trains, each as a function of a device. None needs DVC or a download.

A *short* training takes two epochs of a few steps on little data, which is enough to compare bytes.
"""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from benchmarks.default_data import EXAMPLES
from stages import ROOT
from tictac.dataset.splits import TRAIN, VALIDATION, SplitSettings, split_images
from tictac.examiner.rating import rate_player
from tictac.examiner.strength import share_kept
from tictac.game.examples import Examples
from tictac.game.game import CLASSIC
from tictac.generalist.games import draw_games
from tictac.generalist.reading import train_reader
from tictac.generalist.solved_positions import solve_positions
from tictac.generalist.training import GeneralistSettings, train_generalist
from tictac.learners.alphazero import AlphaZeroSettings, train_alphazero
from tictac.learners.dqn import DqnSettings, train_dqn
from tictac.photo import cell_examples, finder_examples
from tictac.photo.cell_reader import CellReader
from tictac.photo.finder import Finder
from tictac.photo.training import PhotoSettings, train_on_scenes
from tictac.project.params_file import parse
from tictac.training.device import hardware_for
from tictac.training.run import Tracking
from tictac.vision.model import Model
from tictac.vision.networks.catalog import ARCHITECTURES
from tictac.vision.networks.own import OwnRecipe, build_own
from tictac.vision.networks.thinker import ThinkerRecipe
from tictac.vision.predict import predict
from tictac.vision.recipe import FineTuning, Recipe
from tictac.vision.trainer import Trainer

PARAMS, RELEASE = parse(ROOT / "params.yaml"), parse(ROOT / "release/params.yaml")
SEED = 0


class Trained(NamedTuple):
    network: nn.Module
    score: float  # from 0 to 1, on data that it did not learn from


class Kind(NamedTuple):
    train: Callable[[torch.device, Tracking, bool], Trained]  # the last argument says whether it is short
    least_score: float  # of a whole training. A CPU scores well above it, so a lower one is a fault and not bad luck


@cache
def _images(short: bool) -> tuple[Examples, Examples]:
    """For training, and for validation."""
    parts = split_images(EXAMPLES, np.zeros(len(EXAMPLES), bool), SplitSettings(**PARAMS["split"]), SEED)
    train, validation = EXAMPLES[parts == TRAIN], EXAMPLES[parts == VALIDATION]
    return (train[:: len(train) // 12], validation[:4]) if short else (train, validation)


def _judge(model: Model, recipe: Recipe, device: torch.device, tracking: Tracking, short: bool) -> Trained:
    train, validation = _images(short)
    if short:
        recipe = recipe.model_copy(update={"epochs": 2, "batch": 6})
    trainer = Trainer(model.network, recipe, train=train, validation=validation, device=device, seed=SEED, name="gpu")
    trainer.fit(tracking)
    return Trained(model.network, (predict(model.network, validation.images).labels == validation.labels).mean())


def _built_in(section: str, device: torch.device, tracking: Tracking, short: bool) -> Trained:
    keys = PARAMS[section]
    recipe = ThinkerRecipe(**keys) if section == "thinker" else FineTuning(**keys | {"weights": None})
    return _judge(Model.build(recipe.config(CLASSIC), ARCHITECTURES, SEED), recipe, device, tracking, short)


def _own(device: torch.device, tracking: Tracking, short: bool) -> Trained:
    model = build_own("own/example.py", CLASSIC, SEED, Path(ROOT))
    return _judge(model, OwnRecipe.model_validate("own/example.py").suited_to(model, "own"), device, tracking, short)


def _reader(device: torch.device, tracking: Tracking, short: bool) -> Trained:
    train, validation = _images(short)
    epochs = 2 if short else PARAMS["generalist"]["reader_epochs"]
    network = train_reader(train, validation, epochs=epochs, device=device, seed=SEED, tracking=tracking)
    read = predict(network, validation.images).boards
    return Trained(network, (read == validation.boards).all(axis=1).mean())


def _generalist(device: torch.device, tracking: Tracking, short: bool) -> Trained:
    small = {"games": 3, "validation_games": 1, "epochs": 2, "steps": 2, "batch": 8, "rounds": 1}
    settings = GeneralistSettings(**PARAMS["generalist"] | (small if short else {}))
    games = draw_games(settings.kinds, settings.validation_games + settings.games, settings.least_distance, SEED)
    validation = solve_positions(games[: settings.validation_games], settings.positions, SEED)
    train = solve_positions(games[settings.validation_games :], settings.positions, SEED)
    network, history = train_generalist(
        settings, train=train, validation=validation, device=device, seed=SEED, tracking=tracking
    )
    return Trained(network, max(row["validation_accuracy"] for row in history))


def _dqn(device: torch.device, tracking: Tracking, short: bool) -> Trained:
    small = {"epochs": 2, "cycles": 1, "games": 4, "updates": 2, "rounds": 1}
    settings = DqnSettings(**PARAMS["dqn"] | (small if short else {}))
    player = train_dqn(CLASSIC, settings, device=device, seed=SEED, tracking=tracking)
    return Trained(player.network, rate_player(player).optimal_moves or 0)


def _alphazero(device: torch.device, tracking: Tracking, short: bool) -> Trained:
    small = {"boards": ["3x3x3"], "epochs": 2, "cycles": 2, "games": 4, "simulations": 4, "layers": 1}
    settings = AlphaZeroSettings(**PARAMS["alphazero"] | (small if short else {}))
    player = train_alphazero(settings, device=device, seed=SEED, tracking=tracking)
    return Trained(player.network, share_kept(player))


def _photo(name: str, kind: Any, examples: Any, device: torch.device, tracking: Tracking, short: bool) -> Trained:
    """The shipped ones took hours, mostly for making scenes. So even a whole training here is only their start."""
    size = {"steps": 2, "scenes": 1, "validation_steps": 1} if short else {"steps": 50, "validation_steps": 5}
    settings = PhotoSettings(**RELEASE[name] | size | {"epochs": 2})
    torch.default_generator.manual_seed(SEED)
    network = kind()
    history = train_on_scenes(
        network,
        examples.examples,
        examples.loss_and_accuracy,
        settings,
        hardware=hardware_for(device, "mixed"),
        seed=SEED,
        workers=0 if short else 2,
        name=name,
        tracking=tracking,
    )
    return Trained(network, history[-1]["validation_right"])


KINDS = {
    "cnn": Kind(partial(_built_in, "cnn"), 0.98),
    "resnet": Kind(partial(_built_in, "resnet"), 0.95),  # these two start from random weights here
    "effnet": Kind(partial(_built_in, "effnet"), 0.95),
    "thinker": Kind(partial(_built_in, "thinker"), 0.98),
    "own": Kind(_own, 0.85),
    "reader": Kind(_reader, 0.98),
    "generalist": Kind(_generalist, 0.97),
    "dqn": Kind(_dqn, 0.97),
    "alphazero": Kind(_alphazero, 0.85),
    "finder": Kind(partial(_photo, "finder", Finder, finder_examples), 0),
    "cell_reader": Kind(partial(_photo, "cell_reader", CellReader, cell_examples), 0),
}
