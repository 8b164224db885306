"""How the learning rate changes over one phase of a training."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

Schedule = Literal["one_cycle", "constant", "trapezoid", "wsd"]
_WARM_UP = 0.15  # of a one-cycle schedule
_WARM_UP_EPOCHS = 0.25  # of wsd


class Phase(NamedTuple):
    """wsd is warm-up, stable, decay (Hu and others, 2024). Its decay may start at any time, so its length can adapt."""

    epochs: int
    peak: float  # the highest learning rate
    schedule: Schedule = "one_cycle"
    name: Literal["head", "all", "late"] = "all"  # the layers that learn
    decay_epochs: int = 1  # the last ones of wsd, in which the rate falls to 0
    decay_at: float | None = None  # the validation accuracy at which those start, if it comes in time

    def after(self, accuracies: Sequence[float]) -> "Phase":
        """With the length that follows from the validation accuracies of its epochs so far."""
        if self.schedule == "wsd" and self.decay_at is not None:
            for epoch, accuracy in enumerate(accuracies, 1):
                if accuracy >= self.decay_at:
                    return self._replace(epochs=min(self.epochs, epoch + self.decay_epochs))
        return self

    def learning_rate(self, progress: float) -> float:
        """The rate at `progress` from 0 to 1. Having no state, it needs none restored on resuming."""
        if self.schedule == "constant":
            return self.peak
        if self.schedule == "trapezoid":  # it rises for the first 3%, holds, and falls to 0 over the last 70%
            return self.peak * min(progress / 0.03, 1, (1 - progress) / 0.7)
        if self.schedule == "wsd":
            done, left = progress * self.epochs, (1 - progress) * self.epochs
            return self.peak * min(done / _WARM_UP_EPOCHS, 1, left / min(self.decay_epochs, self.epochs))
        if progress < _WARM_UP:
            return self.peak * progress / _WARM_UP
        return self.peak * (1 + math.cos(math.pi * (progress - _WARM_UP) / (1 - _WARM_UP))) / 2
