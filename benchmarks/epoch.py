"""Training speed beside the paper's plain loop: a data loader, batches of 32, Adam and float32.

Each side trains on the same fifth of an epoch, on the device that params.yaml names.
"""

from functools import partial

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from torchvision.models import get_model

from benchmarks.default_data import EXAMPLES
from benchmarks.timing import compare, seconds
from stages import params
from tictac.vision.device import DeviceName, pick_device
from tictac.vision.model import Model, to_ink
from tictac.vision.networks.catalog import ARCHITECTURES
from tictac.vision.recipe import FineTuning
from tictac.vision.trainer import Trainer

DEVICE, TRAIN = pick_device(params.read("device", DeviceName)), EXAMPLES[::6][:2560]


def plain_loop(network: nn.Module, channels: int) -> None:
    images = to_ink(torch.as_tensor(TRAIN.images)).repeat(1, channels, 1, 1)
    optimiser = torch.optim.Adam(network.to(DEVICE).train().parameters(), 1e-4)
    for batch, labels in DataLoader(TensorDataset(images, torch.as_tensor(TRAIN.labels).long()), 32, shuffle=True):
        optimiser.zero_grad()
        loss = nn.functional.cross_entropy(network(batch.to(DEVICE)), labels.to(DEVICE))
        loss.backward()
        optimiser.step()
        loss.item()


def our_loop(trainer: Trainer, optimiser: torch.optim.Optimizer) -> None:
    sum(trainer.step(batch, optimiser) for batch in trainer.train.shuffled(augment=True)).item()


def measure(section: str) -> None:
    recipe = params.read(section, FineTuning)
    network = Model.build(recipe.blueprint(TRAIN.shape), ARCHITECTURES, seed=0).network
    if recipe.architecture == "paper_cnn":
        layers = ARCHITECTURES["paper_cnn"](recipe.blueprint(TRAIN.shape))[:-1]
        plain = partial(plain_loop, nn.Sequential(*layers, nn.Linear(512, 3)), 1)
    else:
        plain = partial(plain_loop, get_model(recipe.architecture, num_classes=3), 3)
    trainer = Trainer(network, recipe, train=TRAIN, validation=TRAIN, device=DEVICE, seed=0, name=section)
    ours = partial(our_loop, trainer, trainer.optimiser(recipe.phases()[-1]))
    rates = {
        "plain loop": len(TRAIN) / seconds(plain, 1),
        f"tictac ({trainer.hardware})": len(TRAIN) / seconds(ours, 1),
    }
    compare(f"Training {recipe.architecture}", "images", rates)


if __name__ == "__main__":
    for section in ("cnn", "resnet", "effnet"):
        measure(section)
