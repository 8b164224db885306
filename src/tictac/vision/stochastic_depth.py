"""Stochastic depth (Huang and others, 2016) for a whole batch at once, so that a skipped block costs nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn

from tictac.vision.networks.parts import hints_of

# The end of a training runs every block, as the saved network will, so that they learn to work together and batch norm
# gets their true statistics.
WHOLE_EPOCHS = 0.4


@contextmanager
def skipping_blocks(network: nn.Module, chance: float) -> Iterator[None]:
    """Within it, each residual block is left out of the network with that chance."""
    names = hints_of(network).residual_blocks if chance else ()
    skipped = {name: network.get_submodule(name) for name in names if torch.rand(()) < chance}
    for name in skipped:
        network.set_submodule(name, nn.Identity())
    try:
        yield
    finally:
        for name, block in skipped.items():
            network.set_submodule(name, block)
