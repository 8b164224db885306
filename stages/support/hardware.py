"""What a stage with a network computes on."""

import torch

from stages import params
from tictac.training.device import DeviceName, pick_device


def set_up_torch(*, sizes_vary: bool = False) -> torch.device:
    """Give torch the `threads` of params.yaml, since their number decides how sums are rounded, and pick the device."""
    torch.set_num_threads(params.read("threads", int))
    return pick_device(params.read("device", DeviceName), sizes_vary=sizes_vary)
