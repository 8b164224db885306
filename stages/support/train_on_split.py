"""Training one row of the accuracy table."""

from stages import files, params
from stages.support.training import build, fit
from tictac.core.tensor_file import read_header
from tictac.dataset.split_file import read_parts
from tictac.game.examples import Examples
from tictac.game.game import Game
from tictac.training.device import processor
from tictac.vision.config import Architectures
from tictac.vision.model import Model
from tictac.vision.predict import predict
from tictac.vision.recipe import Recipe


def board_of_the_images() -> Game:
    return Game.from_keys(read_header(files.IMAGES, "images")["board"])


def train_on_split(name: str, recipe: Recipe, architectures: Architectures) -> None:
    train_model(name, recipe, build(name, recipe, architectures, board_of_the_images()))


def train_model(section: str, recipe: Recipe, model: Model) -> None:
    score_test, examples = params.read("score_test", bool), Examples.load(files.IMAGES)
    parts = read_parts(files.SPLIT, len(examples))
    metrics = fit(section, recipe, model, examples[parts == "train"], examples[parts == "validation"])
    model.save(files.model_path(section.replace(".", "/")))
    if score_test:
        test = examples[parts == "test"]
        metrics["test_accuracy"] = float((predict(model.network, test.images).labels == test.labels).mean())
    name = section.removeprefix("own.")
    figures = {f"train_{name}": metrics}
    files.write_metrics(f"train_{name}", figures | processor(next(model.network.parameters()).device))
    files.write_headline(f"train_{name}", figures, f"train_{name}.validation_accuracy")
