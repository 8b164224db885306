"""How the learning rate changes over one phase of a training."""

import math
from typing import Literal, NamedTuple

Schedule = Literal["one_cycle", "constant", "trapezoid"]
_WARM_UP = 0.15  # of a one-cycle schedule


class Phase(NamedTuple):
    epochs: int
    peak: float  # the highest learning rate
    schedule: Schedule = "one_cycle"
    name: Literal["head", "all", "late"] = "all"  # the layers that learn

    def learning_rate(self, progress: float) -> float:
        """The rate at `progress` from 0 to 1. Having no state, it needs none restored on resuming."""
        if self.schedule == "constant":
            return self.peak
        if self.schedule == "trapezoid":  # it rises for the first 3%, holds, and falls to 0 over the last 70%
            return self.peak * min(progress / 0.03, 1, (1 - progress) / 0.7)
        if progress < _WARM_UP:
            return self.peak * progress / _WARM_UP
        return self.peak * (1 + math.cos(math.pi * (progress - _WARM_UP) / (1 - _WARM_UP))) / 2
