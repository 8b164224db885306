"""Teaching one network the value of positions in many games."""

from collections.abc import Iterator
from typing import Self

import numpy as np
import torch
from pydantic import Field, model_validator
from torch import Tensor
from torch.nn.functional import cross_entropy

from tictac.core.settings import LARGEST, Amount, Settings
from tictac.generalist.games import Kind
from tictac.generalist.lessons import NO_MOVE, Lessons
from tictac.generalist.network import Generalist, Opinion
from tictac.vision.checkpoint import History
from tictac.vision.device import hardware_for
from tictac.vision.loop import Schedule, TrainingLoop
from tictac.vision.muon import Muon
from tictac.vision.recipe import Phase

_STEPS_PER_DRAW = 50  # a draw looks at every position, so one serves many steps
_MOST_POSITIONS = 10**7
_FLOOR = 0.01  # added to each loss, so that a position which looks learned is still seen now and then


class GeneralistSettings(Settings):
    kinds: list[Kind] = Field([Kind(cells=9, length=3, fewest_lines=6, most_lines=10)], min_length=1)
    games: int = Field(2000, ge=1, le=100_000)
    validation_games: int = Field(100, ge=1, le=10_000)
    least_distance: int = Field(1, ge=1, le=8)
    positions: int = Field(200, ge=20, le=1000)  # per game
    epochs: int = Field(10, ge=1, le=10**5)
    steps: int = Field(550, ge=1, le=10**7)  # per epoch
    batch: int = Field(128, ge=1, le=10**4)
    learning_rate: float = Field(0.006, gt=0, le=LARGEST)
    move_loss: Amount = 1
    width: int = Field(48, ge=5, le=1024)
    rounds: int = Field(6, ge=1, le=64)
    reader_epochs: int = Field(5, ge=1, le=10**5)
    larger_positions: int = Field(0, ge=0, le=10**7)

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if (self.games + self.validation_games) * self.positions > _MOST_POSITIONS:
            raise ValueError(f"games x positions should be at most {_MOST_POSITIONS:,}")
        return self


class GeneralistTrainer(TrainingLoop[Tensor]):
    """A batch is the rows of some training positions."""

    network: Generalist

    def __init__(
        self, settings: GeneralistSettings, *, train: Lessons, validation: Lessons, device: torch.device, seed: int
    ) -> None:
        self.settings = settings
        self.train, self.validation = (
            {name: torch.as_tensor(array).to(device) for name, array in each._asdict().items()}
            for each in (train, validation)
        )
        self._in_opening = torch.as_tensor(np.isin(validation.views, (1, 2)).sum(axis=1) <= 3).to(device)
        torch.default_generator.manual_seed(seed)
        super().__init__(
            Generalist(settings.width, settings.rounds),
            phases=[Phase(name="all", epochs=settings.epochs, peak=settings.learning_rate, schedule="one_cycle")],
            steps_per_epoch=settings.steps,
            clip=1,
            hardware=hardware_for(device, "full"),
            seed=seed,
            name="generalist",
        )
        # Each position's loss when it was last seen. Most are soon easy, and the time goes to the others.
        self.memory["losses"] = self._losses = torch.full((len(train.labels),), 0.3, device=device)

    def optimiser(self, phase: Schedule) -> torch.optim.Optimizer:
        return Muon(self.network.parameters(), phase.peak)

    def batches(self, phase: Schedule, epoch: int) -> Iterator[Tensor]:
        for done in range(0, self.settings.steps, _STEPS_PER_DRAW):
            # The root keeps a few hopeless positions from taking every draw.
            ends = (self._losses + _FLOOR).sqrt().cpu().double().cumsum(0)
            count = min(_STEPS_PER_DRAW, self.settings.steps - done) * self.settings.batch
            rows = torch.searchsorted(ends, torch.rand(count, dtype=torch.double) * ends[-1])
            yield from rows.to(self.hardware.device).split(self.settings.batch)

    def loss(self, batch: Tensor) -> Tensor:
        verdict, moves = self._ask(self.train, batch)
        move_labels = self.train["move_labels"][batch].long()  # (n, cells)
        per_move = cross_entropy(moves.transpose(1, 2), move_labels, reduction="none", ignore_index=NO_MOVE)
        losses = cross_entropy(verdict, self.train["labels"][batch].long(), reduction="none")
        losses = losses + self.settings.move_loss * per_move.sum(1) / (move_labels != NO_MOVE).sum(1).clamp(min=1)
        self._losses[batch] = losses.detach()
        return losses.mean()

    @torch.no_grad()
    def scores(self) -> dict[str, float]:
        labels = self.validation["labels"].long()
        batches = torch.arange(len(labels), device=labels.device).split(512)
        verdicts = torch.cat([self._ask(self.validation, rows).verdict for rows in batches])
        right = (verdicts.argmax(1) == labels).float()
        return {
            "validation_loss": cross_entropy(verdicts, labels).item(),
            "opening_accuracy": right[self._in_opening].mean().item(),
            "validation_accuracy": right.mean().item(),
        }

    def is_best(self, history: History) -> bool:
        return history[-1]["validation_accuracy"] == max(row["validation_accuracy"] for row in history)

    def _ask(self, lessons: dict[str, Tensor], rows: Tensor) -> Opinion:
        return self.network(lessons["views"][rows], lessons["on_line"][lessons["games"][rows]])
