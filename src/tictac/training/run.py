"""The bookkeeping of a training loop: seeds, learning rates, the log, the best epoch, and resuming after a kill.

with TrainingRun(network, [phase], steps_per_epoch=100, ...) as run:
    for epoch in run.epochs(phase, optimiser):
        for batch in batches:
            run.step(loss_of(batch))
        run.end_epoch({"validation_loss": ...})
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from tqdm import tqdm

from tictac.core.errors import InputError
from tictac.core.progress import report_progress
from tictac.core.seeds import derive_seed
from tictac.training.checkpoint import Checkpoint, History
from tictac.training.device import Hardware, exact_arithmetic
from tictac.training.optimisers import descend
from tictac.training.randomness import seed_everything
from tictac.training.schedules import Phase
from tictac.training.weights import set_weights, weights_of


class Tracking(NamedTuple):
    """What the caller of a training wants kept and shown. None of it changes the result."""

    checkpoint: Path | None = None  # it is resumed from, and rewritten after each epoch
    on_epoch: Callable[[History], object] = len  # gets the history at the start, and whenever it has grown
    title: str | None = None  # in the log, if the name of the settings does not say enough
    part: tuple[int, int] = (0, 1)  # how many trainings of the same stage come before this one, and of how many


UNTRACKED = Tracking()


class TrainingRun:
    """When its block ends, `network` is at its best epoch. `name` is its section of the settings, for messages."""

    def __init__(
        self,
        network: nn.Module,
        phases: Sequence[Phase],
        *,
        steps_per_epoch: int,
        clip: float | None,
        hardware: Hardware,
        seed: int,
        name: str,
        tracking: Tracking = UNTRACKED,
        state: dict[str, Tensor] | None = None,  # whatever else the loop carries over; it is restored in place
    ) -> None:
        self._network, self._phases, self._steps, self._clip = network, phases, steps_per_epoch, clip
        self._hardware, self._seed, self._name, self._tracking = hardware, seed, name, tracking
        self._state, self._scaler, self._exit = state or {}, hardware.loss_scaler(), ExitStack()
        self._saved = Checkpoint.resume(tracking.checkpoint) if tracking.checkpoint else Checkpoint()

    @property
    def history(self) -> History:
        return self._saved.history

    @property
    def progress(self) -> float:
        """How much of the present phase is done, from 0 to 1, in the middle of the coming step."""
        return (self._epoch * self._steps + self._step + 0.5) / (self._phase.epochs * self._steps)

    @property
    def epochs_left(self) -> float:
        """Of the present phase."""
        return (1 - self.progress) * self._phase.epochs

    def __enter__(self) -> Self:
        if self.history:
            set_weights(self._network, self._saved.weights)
            for key, value in self._saved.memory.items():
                self._state[key].copy_(torch.from_numpy(value))
            self._scaler.load_state_dict(self._saved.scaler)
            print(f"{self._tracking.title or self._name}: resuming after epoch {len(self.history)}", flush=True)
        self._tracking.on_epoch(self.history)
        self._exit.enter_context(exact_arithmetic(self._hardware.device))
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._exit.close()
        if not failure:
            set_weights(self._network, self._saved.best_weights)
            self._network.eval()

    def epochs(
        self, phase: Phase, optimiser: torch.optim.Optimizer, stops_early: Callable[[History], bool] = lambda _: False
    ) -> Iterator[int]:
        """Those of the phase that are still to do, counted from 0. `stops_early` gets the phase's rows so far."""
        self._optimiser, is_first = optimiser, True
        self._later_epochs = sum(later.epochs for later in self._phases[self._phases.index(phase) + 1 :])
        while True:
            rows = [row for row in self.history if row["phase"] == phase.name]
            self._phase = phase.after([row.get("validation_accuracy", 0) for row in rows])
            if len(rows) >= self._phase.epochs or (rows and stops_early(rows)):
                return
            if is_first and rows:
                self._saved.restore(optimiser)
            elif is_first and self.history:  # a new phase goes on from the best of the one before
                set_weights(self._network, self._saved.best_weights)
            is_first = False
            seed = derive_seed(self._seed, phase.name, len(rows))
            # Seeding every epoch is what lets a resumed training match an unbroken one.
            seed_everything(seed)
            torch.manual_seed(seed)  # on a GPU too
            self._start_epoch(len(rows))
            # disable=None draws the bar on a terminal only.
            with tqdm(desc=self._title, total=self._steps, leave=False, mininterval=1, disable=None) as self._bar:
                yield len(rows)

    def step(self, loss: Tensor) -> None:
        for group in self._optimiser.param_groups:
            group["lr"] = self._phase.learning_rate(self.progress) * group.get("rate_factor", 1)
        descend(loss, self._optimiser, self._scaler, self._clip)
        self._total_loss += loss.detach()
        self._step += 1
        if self._hardware.device.type == "cpu":  # a GPU is waited for once an epoch only
            self._require_finite(self._total_loss.item())
        self._bar.update()
        before, parts = self._tracking.part
        report_progress(
            (before + (len(self.history) + self._step / self._steps) / self._last_epoch) / parts, self._title
        )

    def end_epoch(self, scores: dict[str, float], is_best: Callable[[History], bool] = lambda _: True) -> None:
        """`scores` has `validation_loss`, and any other figure for the history. By default the last epoch is best."""
        scores = {"train_loss": self._total_loss.item() / self._steps, **scores}
        self._require_finite(scores["train_loss"] + scores["validation_loss"])
        self._bar.close()
        figures = ", ".join(f"{key} {value:.4f}" for key, value in scores.items())
        print(f"{self._title} ({self._phase.name} layers; {self._hardware}): {figures}", flush=True)

        saved = self._saved
        saved.history.append({"epoch": len(saved.history) + 1, "phase": self._phase.name, **scores})
        saved.weights = weights_of(self._network)
        if is_best(saved.history):
            saved.best_weights = saved.weights
        if self._tracking.checkpoint:
            saved.keep(self._optimiser)
            saved.scaler = self._scaler.state_dict()
            saved.memory = {key: value.cpu().numpy() for key, value in self._state.items()}
            saved.save(self._tracking.checkpoint)
        self._tracking.on_epoch(saved.history)

    def _start_epoch(self, epoch: int) -> None:
        self._epoch, self._step, self._total_loss = epoch, 0, torch.zeros((), device=self._hardware.device)
        to_come = self._phase.epochs - epoch + self._later_epochs
        self._last_epoch = len(self.history) + to_come  # unless it stops early
        self._title = f"{self._tracking.title or self._name}, epoch {len(self.history) + 1} of {self._last_epoch}"

    def _require_finite(self, loss: float) -> None:
        if not math.isfinite(loss):
            key = {"head": "head_learning_rate", "late": "late.learning_rate", "all": "learning_rate"}[self._phase.name]
            raise InputError(
                f"{self._name}.{key} = {self._phase.peak:g}: the loss is no longer finite; try a lower rate"
            )
