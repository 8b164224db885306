"""A network's weights as arrays, and in a file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from torch import nn

from tictac.core.errors import InputError
from tictac.core.tensor_file import Arrays, Header, read_arrays, write_arrays
from tictac.training.randomness import keeping_random_state

Module = TypeVar("Module", bound=nn.Module)
_EXTRA = "extra."  # starts the name of an array that only travels with the weights


def weights_of(network: nn.Module) -> Arrays:
    return {name: np.array(value.cpu().numpy(), order="C") for name, value in network.state_dict().items()}


def set_weights(network: nn.Module, weights: Arrays) -> None:
    network.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})


def write_network(
    path: Path, kind: str, network: nn.Module, *, extras: Arrays | None = None, half: bool = False, **header: Any
) -> None:
    """`header` has all that is needed to build it again. With `half`, matrices and filters are stored as float16."""
    arrays = {
        name: value.astype(np.float16) if half and value.ndim > 1 else value
        for name, value in weights_of(network).items()
    }
    write_arrays(path, kind, arrays | {_EXTRA + name: value for name, value in (extras or {}).items()}, **header)


def read_network(path: Path, kind: str, build: Callable[[Header], Module]) -> tuple[Module, Arrays]:
    """What `build` makes of the file's header, with the file's weights and in evaluation mode; and the extras."""
    arrays, header = read_arrays(path, kind)
    extras = {name.removeprefix(_EXTRA): arrays.pop(name) for name in list(arrays) if name.startswith(_EXTRA)}
    with keeping_random_state():  # building draws random weights, which the caller should not notice
        network = build(header)
    try:
        set_weights(network, arrays)
    except RuntimeError:
        raise InputError(f"{path}: does not fit the network that its code builds now; train it again") from None
    return network.eval(), extras
