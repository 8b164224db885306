"""Training speed beside the paper's plain loop: a data loader, batches of 32, Adam and float32.

Each side trains on the same fifth of an epoch with every layer learning, on the device that params.yaml names.
"""

from functools import partial

import torch

from benchmarks.default_data import EXAMPLES
from benchmarks.plain_loop import PlainLoop
from benchmarks.record import Row, record
from benchmarks.timing import compare, seconds
from stages import params
from tictac.training.device import DeviceName, pick_device
from tictac.training.optimisers import descend
from tictac.vision.model import Model
from tictac.vision.networks.catalog import ARCHITECTURES
from tictac.vision.recipe import FineTuning
from tictac.vision.trainer import Trainer

DEVICE, TRAIN = pick_device(params.read("device", DeviceName)), EXAMPLES[::6][:2560]


def our_loop(trainer: Trainer, optimiser: torch.optim.Optimizer) -> None:
    scaler = trainer.hardware.loss_scaler()
    for batch in trainer.train.shuffled(augment=True):
        loss = trainer.loss(batch)
        descend(loss, optimiser, scaler, trainer.recipe.clip)
    loss.item()  # which waits for a GPU


def measure(section: str) -> list[Row]:
    recipe = params.read(section, FineTuning)
    network = Model.build(recipe.config(TRAIN.game), ARCHITECTURES, seed=0).network
    plain = PlainLoop(recipe.config(TRAIN.game), None, TRAIN, DEVICE)
    trainer = Trainer(network, recipe, train=TRAIN, validation=TRAIN, device=DEVICE, seed=0, name=section)
    ours = partial(
        our_loop, trainer, trainer.optimiser(next(phase for phase in recipe.phases() if phase.name == "all"))
    )
    rates = {
        "plain loop": len(TRAIN) / seconds(lambda: sum(plain.epoch()), 1),
        f"tictac ({trainer.hardware})": len(TRAIN) / seconds(ours, 1),
    }
    return compare(f"Training {recipe.architecture}", "images", rates)


if __name__ == "__main__":
    record("epoch", [row for section in ("cnn", "resnet", "effnet") for row in measure(section)])
