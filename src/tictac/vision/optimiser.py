"""A recipe's optimiser: AdamW, with Muon for the smaller hidden layers if the recipe has a `muon_rate`."""

import math
from typing import Any

import torch
from torch import nn

from tictac.training.device import Hardware
from tictac.training.optimisers import Muon, adamw
from tictac.vision.networks.parts import head_layers, hints_of
from tictac.vision.recipe import Recipe

_MOMENTUM, _ITERATIONS = 0.8, 4
_MOST_WEIGHTS = 600_000  # orthogonalising a larger matrix takes longer than its better steps save
_LEAST_RANK = 16  # a matrix with fewer rows or columns has few directions to even out


def muon_factors(network: nn.Module, recipe: Recipe) -> dict[nn.Parameter, float]:
    """For each matrix that Muon takes, the factor on the learning rate that makes its step `muon_rate` of its size."""
    if recipe.muon_rate is None:
        return {}
    left_to_adamw = list(head_layers(network).values())
    if recipe.skip_blocks:  # they hold most of the matrices, and orthogonalising those would double a step's time
        left_to_adamw += map(network.get_submodule, hints_of(network).residual_blocks)
    left_out = {layer for module in left_to_adamw for layer in module.modules()}
    factors = {}
    for layer in network.modules():
        is_dense = isinstance(layer, nn.Linear) or (isinstance(layer, nn.Conv2d) and layer.groups == 1)
        if not is_dense or layer in left_out:
            continue
        weight: Any = layer.weight
        rank = min(weight.flatten(1).shape)
        typical_singular_value = weight.norm().item() / math.sqrt(rank)  # 0 for a layer that starts at 0
        if rank >= _LEAST_RANK and weight.numel() <= _MOST_WEIGHTS and typical_singular_value:
            factors[weight] = recipe.muon_rate / recipe.learning_rate * typical_singular_value
    return factors


def make_optimiser(
    parameters: list[nn.Parameter], recipe: Recipe, factors: dict[nn.Parameter, float], hardware: Hardware
) -> torch.optim.Optimizer:
    """The training loop sets its learning rate before each step."""
    options: dict[str, Any] = {"betas": (0.9, recipe.adam_beta2), "weight_decay": recipe.weight_decay}
    if not factors:
        return adamw(parameters, recipe.learning_rate, **options)
    # Orthogonalising needs little precision, but float16 has too small a range for it.
    dtype = torch.bfloat16 if hardware.dtype == torch.bfloat16 else torch.float32
    options |= {"momentum": _MOMENTUM, "iterations": _ITERATIONS, "dtype": dtype}
    return Muon(parameters, rate_factors=factors, decay_factor=recipe.muon_decay, **options)
