"""The one training loop: phases, epochs, steps, and resuming after a kill.

What is learned is left to a subclass: `vision.trainer` has one for the networks that judge a position,
and `photo.training` one for the photo reader.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from tictac.core.errors import InputError
from tictac.core.seeds import derive_seed
from tictac.vision.checkpoint import Checkpoint, History, moments_of, set_moments
from tictac.vision.device import Hardware, exact_arithmetic, move_to
from tictac.vision.model import set_weights, weights_of
from tictac.vision.randomness import seed_everything


class Schedule(Protocol):
    """One phase of a training."""

    @property
    def name(self) -> str: ...
    @property
    def epochs(self) -> int: ...
    @property
    def peak(self) -> float: ...
    def learning_rate(self, progress: float) -> float: ...


BatchType = TypeVar("BatchType")


class TrainingLoop(ABC, Generic[BatchType]):
    """Trains `network` in place. `name` is its section of the settings, for messages."""

    def __init__(
        self,
        network: nn.Module,
        *,
        phases: Sequence[Schedule],
        steps_per_epoch: int,
        clip: float | None,
        hardware: Hardware,
        seed: int,
        name: str,
    ) -> None:
        self.network, self.hardware = move_to(network, hardware.device), hardware
        self.phases, self.steps_per_epoch, self.clip, self.seed, self.name = phases, steps_per_epoch, clip, seed, name
        self.memory: dict[str, Tensor] = {}  # a subclass's own state, which checkpoints keep and restore in place
        # float16 would round small gradients to 0, so the loss is scaled up first. Elsewhere this does nothing.
        self.scaler = torch.GradScaler(hardware.device.type, enabled=hardware.dtype == torch.float16)

    @abstractmethod
    def optimiser(self, phase: Schedule) -> torch.optim.Optimizer: ...

    @abstractmethod
    def batches(self, phase: Schedule, epoch: int) -> Iterable[BatchType]:
        """One epoch of them. `epoch` counts from 0 within its phase."""

    @abstractmethod
    def loss(self, batch: BatchType) -> Tensor: ...

    @abstractmethod
    def scores(self) -> dict[str, float]:
        """`validation_loss`, and any other figure that the history should hold."""

    def set_modes(self, phase: Schedule) -> None:
        """Ready the layers for an epoch of training."""
        self.network.train()

    def is_best(self, history: History) -> bool:
        """Whether to keep the last epoch's weights rather than any before."""
        return True

    def stops_early(self, rows: History) -> bool:
        """Whether a phase with these epochs behind it should end before its time."""
        return False

    def fit(self, checkpoint: Path | None = None) -> History:
        """Leave the network at its best epoch. A `checkpoint` is resumed, and rewritten each epoch."""
        state = Checkpoint.resume(checkpoint) if checkpoint else Checkpoint()
        if state.history:
            set_weights(self.network, state.weights)
            for key, value in state.memory.items():
                self.memory[key].copy_(torch.from_numpy(value))
            if state.scaler:
                self.scaler.load_state_dict(state.scaler)
            print(f"{self.name}: resuming after epoch {len(state.history)}", flush=True)
        with exact_arithmetic(self.hardware.device):
            for phase in self.phases:
                self._fit_phase(phase, state, checkpoint)
        set_weights(self.network, state.best_weights)
        self.network.eval()
        return state.history

    def step(self, batch: BatchType, optimiser: torch.optim.Optimizer) -> Tensor:
        """One update. The loss comes back as a tensor, so that nothing waits for the device."""
        loss = self.loss(batch)
        optimiser.zero_grad()
        self.scaler.scale(loss).backward()
        if self.clip:
            self.scaler.unscale_(optimiser)
            nn.utils.clip_grad_norm_([p for group in optimiser.param_groups for p in group["params"]], self.clip)
        self.scaler.step(optimiser)
        self.scaler.update()
        return loss.detach()

    def _fit_phase(self, phase: Schedule, state: Checkpoint, checkpoint: Path | None) -> None:
        rows = [row for row in state.history if row["phase"] == phase.name]
        if self._finished(phase, rows):
            return
        optimiser = self.optimiser(phase)
        if rows:
            set_moments(optimiser, state.moments)
        elif state.history:  # a new phase goes on from the best of the one before
            set_weights(self.network, state.best_weights)
        while not self._finished(phase, rows):
            rows.append(self._epoch(phase, len(rows), optimiser))
            state.history.append({"epoch": len(state.history) + 1, **rows[-1]})
            state.weights = weights_of(self.network)
            if self.is_best(state.history):
                state.best_weights = state.weights
            if checkpoint:
                state.moments, state.scaler = moments_of(optimiser), self.scaler.state_dict()
                state.memory = {key: value.cpu().numpy() for key, value in self.memory.items()}
                state.save(checkpoint)

    def _finished(self, phase: Schedule, rows: History) -> bool:
        return len(rows) >= phase.epochs or (bool(rows) and self.stops_early(rows))

    def _epoch(self, phase: Schedule, done: int, optimiser: torch.optim.Optimizer) -> dict[str, object]:
        # Seeding every epoch is what lets a resumed training match an unbroken one.
        seed_everything(seed := derive_seed(self.seed, phase.name, done))
        torch.manual_seed(seed)  # on a GPU too
        self.set_modes(phase)
        total, steps = torch.zeros((), device=self.hardware.device), self.steps_per_epoch
        title = f"{self.name} ({phase.name} layers; {self.hardware}), epoch {done + 1} of {phase.epochs}"
        # disable=None draws the bar on a terminal only.
        for step, batch in enumerate(
            tqdm(self.batches(phase, done), title, steps, leave=False, mininterval=1, disable=None)
        ):
            rate = phase.learning_rate((done * steps + step + 0.5) / (phase.epochs * steps))
            for group in optimiser.param_groups:
                group["lr"] = rate
            total += self.step(batch, optimiser)
            if self.hardware.device.type == "cpu":  # a GPU is waited for once an epoch only
                self._require_finite(total.item(), phase)

        scores = {"train_loss": total.item() / steps, **self.scores()}
        self._require_finite(scores["train_loss"] + scores["validation_loss"], phase)
        print(f"{title}: " + ", ".join(f"{key} {value:.4f}" for key, value in scores.items()), flush=True)
        return {"phase": phase.name, **scores}

    def _require_finite(self, loss: float, phase: Schedule) -> None:
        if not math.isfinite(loss):
            key = {"head": "head_learning_rate", "late": "late.learning_rate"}.get(phase.name, "learning_rate")
            raise InputError(f"{self.name}.{key} = {phase.peak:g}: the loss is no longer finite; try a lower rate")
