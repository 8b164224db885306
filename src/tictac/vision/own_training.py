"""The parts of a training that a user's file may replace."""

from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from tictac.core.errors import InputError


class OwnTraining(NamedTuple):
    """The functions of those names in the network's file, where it has them."""

    file: Path = Path()
    loss: Callable[[Any, Any], Tensor] | None = None  # of what forward returned, and a `Batch`
    optimizer: Callable[[list[nn.Parameter], float], torch.optim.Optimizer] | None = None
    unused: tuple[str, ...] = ()  # names in the file that look like those, and are not

    @classmethod
    def of(cls, module: ModuleType, file: Path) -> "OwnTraining":
        """A variable such as `loss = nn.CrossEntropyLoss()` may be left over from the user's own training loop."""
        named = {name: getattr(module, name) for name in ("loss", "optimizer", "optimiser") if hasattr(module, name)}
        functions = {
            name: value
            for name, value in named.items()
            if name != "optimiser" and callable(value) and not type(value).__module__.startswith("torch.")
        }
        unused = tuple(name for name in named if name not in functions)
        return cls(file, functions.get("loss"), functions.get("optimizer"), unused)

    def make_optimiser(self, parameters: list[nn.Parameter], learning_rate: float) -> torch.optim.Optimizer:
        """A group of parameters that gets a rate of its own keeps its ratio to the schedule's."""
        assert self.optimizer
        optimiser = self.optimizer(parameters, learning_rate)
        if not isinstance(optimiser, torch.optim.Optimizer):
            raise InputError(
                f"{self.file}: optimizer should return a torch.optim.Optimizer, not {type(optimiser).__name__}"
            )
        for group in optimiser.param_groups:
            group["rate_factor"] = float(group["lr"]) / learning_rate
        return optimiser


NOTHING_REPLACED = OwnTraining()
