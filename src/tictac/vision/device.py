"""Where training runs, and in what precision."""

from dataclasses import dataclass
from typing import Literal

import torch

from tictac.core.errors import InputError

DeviceName = Literal["auto", "cpu", "cuda", "mps"]
Precision = Literal["mixed", "full"]


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype  # of the heavy arithmetic; weights stay in float32

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def __str__(self) -> str:
        return f"{self.device}, {str(self.dtype).removeprefix('torch.')}"


def pick_device(name: DeviceName) -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    usable = [kind for kind, found in present.items() if found]
    if name != "auto" and name not in usable:
        raise InputError(f'device = "{name}": not available here; use auto or {" or ".join(usable)}')
    return torch.device(usable[0] if name == "auto" else name)


def hardware_for(device: torch.device, precision: Precision) -> Hardware:
    """Mixed precision wherever the processor has instructions for it, since emulation is slow."""
    dtype = torch.float32
    if precision == "mixed" and device.type == "cuda":
        dtype = torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    # torch 2.9, which Arm needs, has no public way to ask this.
    elif precision == "mixed" and device.type == "cpu" and torch.cpu._is_avx512_bf16_supported():
        dtype = torch.bfloat16
    return Hardware(device, dtype)
