"""What a stage with a network computes on."""

from typing import Annotated

import torch
from pydantic import Field

from stages import params
from tictac.training.device import DeviceName, pick_device

Threads = Annotated[int, Field(ge=1, le=256, strict=True)]


def set_up_torch(*, sizes_vary: bool = False) -> torch.device:
    """Give torch the `threads` of params.yaml, since their number decides how sums are rounded, and pick the device."""
    torch.set_num_threads(params.read("threads", Threads))
    return pick_device(params.read("device", DeviceName), sizes_vary=sizes_vary)
