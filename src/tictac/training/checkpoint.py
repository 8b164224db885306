"""The state of a training between two epochs."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from tictac.core.errors import DamagedFileError
from tictac.core.paths import exists
from tictac.core.tensor_file import Arrays, read_arrays, write_arrays

History = list[dict[str, Any]]  # a row per finished epoch


@dataclass
class Checkpoint:
    history: History = field(default_factory=list)
    weights: Arrays = field(default_factory=dict)
    best_weights: Arrays = field(default_factory=dict)
    moments: Arrays = field(default_factory=dict)  # the optimiser's
    scaler: dict[str, Any] = field(default_factory=dict)
    memory: Arrays = field(default_factory=dict)  # whatever else the loop carries from one epoch to the next

    def save(self, path: Path) -> None:
        groups = ("weights", "best_weights", "moments", "memory")
        arrays = {f"{group}/{name}": value for group in groups for name, value in getattr(self, group).items()}
        # Each row as pairs: the header sorts the keys of a mapping, which would reorder the curve's columns.
        history = [list(row.items()) for row in self.history]
        write_arrays(path, "checkpoint", arrays, history=history, scaler=self.scaler)

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        arrays, header = read_arrays(path, "checkpoint")
        checkpoint = cls(history=[dict(row) for row in header["history"]], scaler=header["scaler"])
        for key, value in arrays.items():
            group, name = key.split("/", 1)
            getattr(checkpoint, group)[name] = value
        return checkpoint

    @classmethod
    def resume(cls, path: Path) -> "Checkpoint":
        """The one at `path` if it is whole, and otherwise a fresh start, which ends on the same weights."""
        try:
            return cls.load(path) if exists(path) else cls()
        except DamagedFileError:
            print(f"note: the checkpoint {path} is damaged, so training starts again", file=sys.stderr)
            path.unlink()
            return cls()


def moments_of(optimiser: torch.optim.Optimizer) -> Arrays:
    states = optimiser.state_dict()["state"]
    return {f"{index}/{name}": value.cpu().numpy() for index in states for name, value in states[index].items()}


def set_moments(optimiser: torch.optim.Optimizer, moments: Arrays) -> None:
    parameters = optimiser.param_groups[0]["params"]
    saved = optimiser.state_dict()
    for key, value in moments.items():
        index, name = key.split("/")
        tensor = torch.from_numpy(value)
        if name != "step":
            # The fused optimiser walks raw memory, so moments must be laid out like their parameter.
            tensor = torch.empty_like(parameters[int(index)]).copy_(tensor)
        saved["state"].setdefault(int(index), {})[name] = tensor
    optimiser.load_state_dict(saved)
