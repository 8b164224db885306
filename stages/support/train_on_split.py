"""Training one row of the accuracy table."""

from stages import files
from stages.support.training import build, fit
from tictac.core.tensor_file import read_header
from tictac.dataset.move_leaks import without_leaks
from tictac.dataset.split_file import read_parts
from tictac.game.examples import Examples
from tictac.game.game import Game
from tictac.training.device import processor
from tictac.vision.config import Architectures
from tictac.vision.model import Model
from tictac.vision.recipe import Recipe


def board_of_the_images() -> Game:
    return Game.from_keys(read_header(files.IMAGES, "images")["board"])


def train_on_split(name: str, recipe: Recipe, architectures: Architectures) -> None:
    train_model(name, recipe, build(name, recipe, architectures, board_of_the_images()))


def _train_and_validation() -> tuple[Examples, Examples]:
    examples = Examples.load(files.IMAGES)
    parts = read_parts(files.SPLIT, len(examples))
    held_out = examples.boards[(parts == "validation") | (parts == "test")]
    return without_leaks(examples[parts == "train"], held_out), examples[parts == "validation"]


def train_model(section: str, recipe: Recipe, model: Model) -> None:
    metrics = fit(section, recipe, model, *_train_and_validation())
    model.save(files.model_path(section.replace(".", "/")))
    stage = f"train_{section.removeprefix('own.')}"
    files.write_metrics(stage, {stage: metrics} | processor(next(model.network.parameters()).device))
