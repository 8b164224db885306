"""Training on an endless stream of scenes, none of which is stored."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset, default_collate
from tqdm import tqdm

from tictac.core.errors import InputError
from tictac.core.seeds import derive_seed
from tictac.core.settings import Settings
from tictac.photo.scenes.dice import Dice
from tictac.vision.checkpoint import Checkpoint, History, moments_of, set_moments
from tictac.vision.device import Hardware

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


@dataclass
class School:
    network: nn.Module
    lessons: Lessons
    grade: Grade
    course: Course
    hardware: Hardware
    seed: int
    workers: int  # processes that make scenes

    def train(self, checkpoint: Path) -> History:
        course = self.course
        self.network.to(self.hardware.device).to(memory_format=torch.channels_last)
        optimiser = torch.optim.AdamW(self.network.parameters(), weight_decay=course.weight_decay, fused=True)
        state = Checkpoint.load(checkpoint) if checkpoint.exists() else Checkpoint()
        if state.history:
            self.network.load_state_dict({name: torch.from_numpy(value) for name, value in state.weights.items()})
            set_moments(optimiser, state.moments)
        validation = list(self._batches("validation", range(course.validation_steps)))
        steps = range(len(state.history) * course.steps, course.rounds * course.steps)
        with tqdm(initial=steps.start, total=steps.stop, mininterval=5) as bar:
            for step, batch in zip(steps, self._batches("train", steps), strict=True):
                self._step(batch, optimiser, (step + 0.5) / steps.stop)
                bar.update()
                if (step + 1) % course.steps == 0:
                    state.history.append({"step": step + 1, **self._validate(validation)})
                    bar.set_postfix(state.history[-1])
                    state.weights = {name: value.cpu().numpy() for name, value in self.network.state_dict().items()}
                    state.moments = moments_of(optimiser)
                    state.save(checkpoint)
        return state.history

    def _batches(self, purpose: str, steps: range) -> DataLoader:
        stream = _Stream(self.lessons, self.course.scenes, derive_seed(self.seed, purpose))
        return DataLoader(stream, batch_size=None, sampler=steps, num_workers=self.workers)

    def _graded(self, batch: list[Tensor]) -> tuple[Tensor, Tensor]:
        with self.hardware.autocast():
            return self.grade(self.network, *(tensor.to(self.hardware.device) for tensor in batch))

    def _step(self, batch: list[Tensor], optimiser: torch.optim.Optimizer, progress: float) -> None:
        optimiser.param_groups[0]["lr"] = self.course.learning_rate * min(progress / 0.03, 1, (1 - progress) / 0.7)
        self.network.train()
        optimiser.zero_grad()
        self._graded(batch)[0].backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 2)
        optimiser.step()

    @torch.no_grad()
    def _validate(self, batches: list[list[Tensor]]) -> dict[str, float]:
        self.network.eval()
        loss, right = torch.stack([torch.stack(self._graded(batch)) for batch in batches]).mean(0).tolist()
        if not math.isfinite(loss):
            raise InputError(f"learning_rate = {self.course.learning_rate:g}: the loss is not finite; try a lower rate")
        return {"validation_loss": loss, "validation_right": right}
