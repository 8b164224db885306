"""AdamW, in the quickest form that suits the parameters."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn


def adamw(parameters: Sequence[nn.Parameter], learning_rate: float, **options: Any) -> torch.optim.AdamW:
    return torch.optim.AdamW(parameters, learning_rate, fused=all(map(_can_be_fused, parameters)), **options)


def _can_be_fused(parameter: nn.Parameter) -> bool:
    """The fused kernel walks raw memory. It refuses complex numbers, and silently misses parts of a strided view."""
    is_dense = torch.empty_like(parameter, device="meta").stride() == parameter.stride()
    return parameter.is_floating_point() and is_dense
