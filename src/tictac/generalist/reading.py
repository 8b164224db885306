"""The generalist's eyes: a small network that learns what each cell holds, and is never told who is winning."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from tictac.game.examples import Examples
from tictac.vision.batches import Batch, Batches
from tictac.vision.device import hardware_for
from tictac.vision.loop import Schedule, TrainingLoop
from tictac.vision.model import Blueprint
from tictac.vision.networks.reader import ReadThenJudge
from tictac.vision.predict import predict
from tictac.vision.recipe import Phase

_BATCH, _LEARNING_RATE = 64, 0.01  # those of the thinker, whose reader this is


class ReaderTrainer(TrainingLoop[Batch]):
    def __init__(self, train: Examples, validation: Examples, *, epochs: int, device: torch.device, seed: int) -> None:
        self.train, self.validation = Batches(train, _BATCH, device), Batches(validation, 256, device)
        torch.default_generator.manual_seed(seed)
        blueprint = Blueprint(architecture="reader", board=train.shape, reads_cells=True, options={})
        super().__init__(
            ReadThenJudge(blueprint, judge=nn.Flatten()),  # its "verdict" is never used
            phases=[Phase(name="all", epochs=epochs, peak=_LEARNING_RATE, schedule="one_cycle")],
            steps_per_epoch=len(self.train),
            clip=1,
            hardware=hardware_for(device, "full"),
            seed=seed,
            name="generalist's reader",
        )

    def optimiser(self, phase: Schedule) -> torch.optim.Optimizer:
        return torch.optim.AdamW(self.network.parameters(), phase.peak, fused=True)

    def batches(self, phase: Schedule, epoch: int) -> Iterator[Batch]:
        return self.train.shuffled(augment=True)

    def loss(self, batch: Batch) -> Tensor:
        return cross_entropy(self.network(batch.ink).cells.flatten(0, 1), batch.boards.flatten())

    @torch.no_grad()
    def scores(self) -> dict[str, float]:
        self.network.eval()
        total = sum(self.loss(batch).item() * len(batch.ink) for batch in self.validation.in_order())
        return {"validation_loss": total / len(self.validation.images)}

    def read(self, images: np.ndarray) -> np.ndarray:
        """The boards (n, cells) that it sees."""
        return np.asarray(predict(self.network, images).boards)
