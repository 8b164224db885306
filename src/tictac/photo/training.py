"""Training on an endless stream of scenes, none of which is stored."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset, default_collate

from tictac.core.seeds import derive_seed
from tictac.core.settings import Settings
from tictac.photo.scenes.randomness import SceneRandom
from tictac.training.checkpoint import History
from tictac.training.device import Hardware, move_to
from tictac.training.optimisers import Muon, factor_like_adamw
from tictac.training.run import UNTRACKED, Tracking, TrainingRun
from tictac.training.schedules import Phase

MakeExamples = Callable[[SceneRandom], list[tuple]]  # those of one scene
Loss = Callable[..., tuple[Tensor, Tensor]]  # of a network on a batch: the loss, and the share that it gets right

_FEWEST_OUTPUTS = 16  # a layer with fewer gives logits, whose directions Muon should not even out


class PhotoSettings(Settings):
    epochs: int = Field(ge=1)  # each ends with a validation and a checkpoint
    steps: int = Field(ge=1)  # per epoch
    scenes: int = Field(ge=1)  # per step
    learning_rate: float = Field(gt=0)
    weight_decay: float = Field(ge=0)
    validation_steps: int = Field(ge=1)


@dataclass
class _SceneBatches(Dataset):
    """Each batch has a seed of its own, so neither resuming nor the number of workers changes it."""

    make_examples: MakeExamples
    scenes: int
    seed: int

    def __getitem__(self, index: int) -> list[Tensor]:
        cv2.setNumThreads(0)
        rng = SceneRandom(derive_seed(self.seed, index))
        return default_collate([example for _ in range(self.scenes) for example in self.make_examples(rng)])


def train_on_scenes(
    network: nn.Module,
    make_examples: MakeExamples,
    loss: Loss,
    settings: PhotoSettings,
    *,
    hardware: Hardware,
    seed: int,
    workers: int,  # processes that make scenes
    name: str = "photo",
    tracking: Tracking = UNTRACKED,
) -> History:
    """Train `network` in place, and keep its last epoch."""

    def batches(purpose: str, steps: range) -> DataLoader:
        scenes = _SceneBatches(make_examples, settings.scenes, derive_seed(seed, purpose))
        return DataLoader(scenes, batch_size=None, sampler=steps, num_workers=workers)

    def loss_and_accuracy(batch: list[Tensor]) -> tuple[Tensor, Tensor]:
        with hardware.autocast():
            return loss(network, *(tensor.to(hardware.device) for tensor in batch))

    move_to(network, hardware.device)
    factors = {weight: factor_like_adamw(weight) for weight in network.parameters() if _is_hidden_layer(weight)}
    optimiser = Muon(network.parameters(), rate_factors=factors, momentum=0.95, weight_decay=settings.weight_decay)
    phase, steps = Phase(settings.epochs, settings.learning_rate, "trapezoid"), settings.steps
    validation = list(batches("validation", range(settings.validation_steps)))
    with TrainingRun(
        network, [phase], steps_per_epoch=steps, clip=2, hardware=hardware, seed=seed, name=name, tracking=tracking
    ) as run:
        for epoch in run.epochs(phase, optimiser):
            network.train()
            for batch in batches("train", range(epoch * steps, (epoch + 1) * steps)):
                run.step(loss_and_accuracy(batch)[0])
            network.eval()
            with torch.no_grad():
                means = torch.stack([torch.stack(loss_and_accuracy(batch)) for batch in validation]).mean(0)
            run.end_epoch(dict(zip(("validation_loss", "validation_right"), means.tolist(), strict=True)))
    return run.history


def _is_hidden_layer(weight: Tensor) -> bool:
    return weight.ndim in (2, 4) and len(weight) >= _FEWEST_OUTPUTS
