"""The state of a training between two epochs."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from tictac.core.errors import DamagedFileError
from tictac.core.paths import exists
from tictac.core.tensor_file import Arrays, read_arrays, write_arrays

History = list[dict[str, Any]]  # a row per finished epoch


@dataclass
class Checkpoint:
    history: History = field(default_factory=list)
    weights: Arrays = field(default_factory=dict)
    best_weights: Arrays = field(default_factory=dict)
    moments: Arrays = field(default_factory=dict)  # the optimiser's tensors
    optimiser: Any = None  # the rest of its state, with their names in their places; earlier releases stored none
    scaler: dict[str, Any] = field(default_factory=dict)
    memory: Arrays = field(default_factory=dict)  # whatever else the loop carries from one epoch to the next

    def save(self, path: Path) -> None:
        groups = ("weights", "best_weights", "moments", "memory")
        arrays = {f"{group}/{name}": value for group in groups for name, value in getattr(self, group).items()}
        # Each row as pairs: the header sorts the keys of a mapping, which would reorder the curve's columns.
        history = [list(row.items()) for row in self.history]
        write_arrays(path, "checkpoint", arrays, history=history, scaler=self.scaler, optimiser=self.optimiser)

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        arrays, header = read_arrays(path, "checkpoint")
        history = [dict(row) for row in header["history"]]
        checkpoint = cls(history, scaler=header["scaler"], optimiser=header.get("optimiser"))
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

    def keep(self, optimiser: torch.optim.Optimizer) -> None:
        self.moments = {}
        self.optimiser = _as_json(optimiser.state_dict(), self.moments)

    def restore(self, optimiser: torch.optim.Optimizer) -> None:
        optimiser.load_state_dict(_from_json(self.optimiser, self.moments))
        for parameter, state in optimiser.state.items():
            for name, value in state.items():
                if isinstance(value, Tensor) and value.ndim and value.shape == parameter.shape:
                    # The fused optimiser walks raw memory, so moments must be laid out like their parameter.
                    state[name] = torch.empty_like(parameter, dtype=value.dtype).copy_(value)


def _as_json(value: Any, arrays: Arrays) -> Any:
    """A user's optimiser may nest its state in any way. Its tensors are moved to `arrays`."""
    if isinstance(value, Tensor):
        name = str(len(arrays))
        arrays[name] = value.detach().cpu().numpy()
        return {"tensor": name}
    if isinstance(value, dict):  # as pairs, since JSON would turn its keys into text
        return {"pairs": [[key, _as_json(item, arrays)] for key, item in value.items()]}
    if isinstance(value, list | tuple):
        return [_as_json(item, arrays) for item in value]
    return value


def _from_json(value: Any, arrays: Arrays) -> Any:
    if isinstance(value, list):
        return [_from_json(item, arrays) for item in value]
    if isinstance(value, dict) and "tensor" in value:
        return torch.from_numpy(arrays[value["tensor"]])
    if isinstance(value, dict):
        return {key: _from_json(item, arrays) for key, item in value["pairs"]}
    return value
