"""Training speed on an NVIDIA GPU: the paper's plain loop, and ours without and with CUDA graphs.

Each way trains one epoch from random weights, after a few steps to warm up. Ours includes recording its graph.
"""

from dataclasses import replace
from itertools import islice

from benchmarks.default_data import EXAMPLES
from benchmarks.plain_loop import PlainLoop
from benchmarks.record import Row, record
from benchmarks.timing import compare, seconds
from stages import params
from tictac.training.device import pick_device, processor
from tictac.vision.model import Model
from tictac.vision.networks.catalog import ARCHITECTURES
from tictac.vision.networks.parts import hints_of
from tictac.vision.recipe import FineTuning
from tictac.vision.trainer import Trainer

DEVICE, TRAIN, WARM_UP = pick_device("cuda"), EXAMPLES[:13_056], 4


def our_rate(section: str, recipe: FineTuning, with_graphs: bool) -> float:
    network = Model.build(recipe.config(TRAIN.game), ARCHITECTURES, seed=0).network
    network.hints = replace(hints_of(network), is_static=with_graphs)

    def trainer(steps: int | None) -> Trainer:
        brief = recipe.model_copy(update={"epochs": 1, "weights": None, "steps_per_epoch": steps})
        return Trainer(network, brief, train=TRAIN, validation=TRAIN[:256], device=DEVICE, seed=0, name=section)

    trainer(WARM_UP).fit()
    return len(TRAIN) / seconds(trainer(None).fit, 1)


def measure(section: str) -> list[Row]:
    recipe = params.read(section, FineTuning)
    plain = PlainLoop(recipe.config(TRAIN.game), None, TRAIN, DEVICE)
    sum(islice(plain.epoch(), WARM_UP))
    rates = {
        "plain loop": len(TRAIN) / seconds(lambda: sum(plain.epoch()), 1),
        "tictac without graphs": our_rate(section, recipe, with_graphs=False),
        "tictac": our_rate(section, recipe, with_graphs=True),
    }
    return [{**row, **processor(DEVICE)} for row in compare(f"Training {recipe.architecture}", "images", rates)]


if __name__ == "__main__":
    record("gpu", [row for section in ("cnn", "resnet", "effnet") for row in measure(section)])
