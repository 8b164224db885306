"""Batch norm (Ioffe and Szegedy, 2015) for the training only, in a network whose published form has none.

Once trained, it subtracts a constant from each channel and multiplies by a positive one. The layer before can do that
itself, even across a max-pooling, since such a change never alters which value is the largest.
"""

from typing import Any

import torch
from torch import nn

from tictac.vision.networks.parts import hints_of


def add_batch_norm(network: nn.Module) -> None:
    """In front of each ReLU that the architecture names."""
    for layer_name, relu_name in hints_of(network).norm_places:
        layer = network.get_submodule(layer_name)
        outputs = len(network.get_parameter(f"{layer_name}.bias"))
        norm = nn.BatchNorm2d(outputs) if isinstance(layer, nn.Conv2d) else nn.BatchNorm1d(outputs)
        norm.weight.requires_grad_(False)  # a learned scale could turn negative
        network.set_submodule(relu_name, nn.Sequential(norm, network.get_submodule(relu_name)))


@torch.no_grad()
def fold_batch_norm(network: nn.Module) -> None:
    """Take out what `add_batch_norm` put in. The network's answers in evaluation mode stay the same."""
    for layer_name, relu_name in hints_of(network).norm_places:
        weight, bias = (network.get_parameter(f"{layer_name}.{name}") for name in ("weight", "bias"))
        added: Any = network.get_submodule(relu_name)
        norm, relu = added
        scale = (norm.running_var + norm.eps).rsqrt()  # (outputs,)
        weight.transpose(0, -1).mul_(scale)  # the outputs are the first axis, and broadcasting goes by the last
        bias.sub_(norm.running_mean).mul_(scale).add_(norm.bias)
        network.set_submodule(relu_name, relu)
