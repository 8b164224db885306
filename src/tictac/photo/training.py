"""Training on an endless stream of scenes, none of which is stored."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset, default_collate

from tictac.core.seeds import derive_seed
from tictac.core.settings import Settings
from tictac.photo.optimiser import ConvolutionMuon
from tictac.photo.scenes.dice import Dice
from tictac.vision.checkpoint import History
from tictac.vision.device import Hardware
from tictac.vision.loop import Schedule, TrainingLoop

Lessons = Callable[[Dice], list[tuple]]
Grade = Callable[..., tuple[Tensor, Tensor]]


class Course(Settings):
    rounds: int = Field(ge=1)  # each ends with a validation and a checkpoint
    steps: int = Field(ge=1)  # per round
    scenes: int = Field(ge=1)  # per step
    learning_rate: float = Field(gt=0)
    weight_decay: float = Field(ge=0)
    validation_steps: int = Field(ge=1)


@dataclass
class _Stream(Dataset):
    """Each batch has a seed of its own, so neither resuming nor the number of workers changes it."""

    lessons: Lessons
    scenes: int
    seed: int

    def __getitem__(self, index: int) -> list[Tensor]:
        cv2.setNumThreads(0)
        dice = Dice(derive_seed(self.seed, index))
        return default_collate([lesson for _ in range(self.scenes) for lesson in self.lessons(dice)])


@dataclass(frozen=True)
class _Trapezoid:
    """The rate rises for the first 3% of the steps, holds, and falls to 0 over the last 70%."""

    epochs: int
    peak: float
    name: str = "all"

    def learning_rate(self, progress: float) -> float:
        return self.peak * min(progress / 0.03, 1, (1 - progress) / 0.7)


class School(TrainingLoop[list[Tensor]]):
    """The training loop, with a round of fresh scenes for an epoch. It keeps the last round's weights."""

    def __init__(
        self,
        network: nn.Module,
        lessons: Lessons,
        grade: Grade,
        course: Course,
        hardware: Hardware,
        seed: int,
        workers: int,  # processes that make scenes
        name: str = "photo",
    ) -> None:
        self.lessons, self.grade, self.course, self.workers = lessons, grade, course, workers
        super().__init__(
            network.to(memory_format=torch.channels_last),
            phases=[_Trapezoid(course.rounds, course.learning_rate)],
            steps_per_epoch=course.steps,
            clip=2,
            hardware=hardware,
            seed=seed,
            name=name,
        )

    def train(self, checkpoint: Path) -> History:
        """`fit`, with the number of steps so far in each row."""
        return [{"step": row["epoch"] * self.course.steps, **row} for row in self.fit(checkpoint)]

    def optimiser(self, phase: Schedule) -> torch.optim.Optimizer:
        return ConvolutionMuon(self.network.parameters(), weight_decay=self.course.weight_decay, fused=True)

    def batches(self, phase: Schedule, epoch: int) -> DataLoader:
        return self._scenes("train", range(epoch * self.course.steps, (epoch + 1) * self.course.steps))

    def loss(self, batch: list[Tensor]) -> Tensor:
        return self._graded(batch)[0]

    @torch.no_grad()
    def scores(self) -> dict[str, float]:
        self.network.eval()
        loss, right = torch.stack([torch.stack(self._graded(batch)) for batch in self._validation]).mean(0).tolist()
        return {"validation_loss": loss, "validation_right": right}

    @cached_property
    def _validation(self) -> list[list[Tensor]]:
        return list(self._scenes("validation", range(self.course.validation_steps)))

    def _scenes(self, purpose: str, steps: range) -> DataLoader:
        stream = _Stream(self.lessons, self.course.scenes, derive_seed(self.seed, purpose))
        return DataLoader(stream, batch_size=None, sampler=steps, num_workers=self.workers)

    def _graded(self, batch: list[Tensor]) -> tuple[Tensor, Tensor]:
        with self.hardware.autocast():
            return self.grade(self.network, *(tensor.to(self.hardware.device) for tensor in batch))
