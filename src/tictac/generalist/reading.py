"""The generalist's reader: a small network that learns what each cell holds, and is never told who is winning."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from tictac.game.examples import Examples
from tictac.training.device import hardware_for, layout_for
from tictac.training.optimisers import adamw
from tictac.training.run import Tracking, TrainingRun
from tictac.training.schedules import Phase
from tictac.vision.batches import Batch, Batches
from tictac.vision.config import ModelConfig
from tictac.vision.networks.reader import ReadThenJudge

_BATCH, _LEARNING_RATE = 64, 0.01  # those of the thinker, whose reader this is


def train_reader(
    train: Examples, validation: Examples, *, epochs: int, device: torch.device, seed: int, tracking: Tracking
) -> nn.Module:
    training_set, validation_set = Batches(train, _BATCH, device), Batches(validation, 256, device)
    torch.default_generator.manual_seed(seed)
    config = ModelConfig(architecture="reader", board=train.game, reads_cells=True, options={})
    network = ReadThenJudge(config, judge=nn.Flatten())  # its "verdict" is never used
    network.to(device, memory_format=layout_for(device))  # type: ignore[call-overload]
    phase, hardware = Phase(epochs, _LEARNING_RATE), hardware_for(device, "full")

    def loss(batch: Batch) -> Tensor:
        return cross_entropy(network(batch.ink).cells.flatten(0, 1), batch.boards.flatten())

    with TrainingRun(
        network,
        [phase],
        steps_per_epoch=len(training_set),
        clip=1,
        hardware=hardware,
        seed=seed,
        name="generalist's reader",
        tracking=tracking,
    ) as run:
        for _ in run.epochs(phase, adamw(list(network.parameters()), phase.peak)):
            network.train()
            for batch in training_set.shuffled(augment=True):
                run.step(loss(batch))
            network.eval()
            with torch.no_grad():
                total = sum(loss(batch).item() * len(batch.ink) for batch in validation_set.in_order())
            run.end_epoch({"validation_loss": total / len(validation)})
    return network
