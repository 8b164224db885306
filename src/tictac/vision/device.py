"""Where training runs, and in what precision."""

import re
import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Literal

import torch
from torch import nn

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
    if present["cuda"] and name in ("auto", "cuda") and (problem := _missing_kernels()):
        if name == "cuda":
            raise InputError(f'device = "cuda": {problem}; install a build of torch for it, or use cpu')
        print(f"note: {problem}, so it is not used", file=sys.stderr)
        present["cuda"] = False
    usable = [kind for kind, found in present.items() if found]
    if name != "auto" and name not in usable:
        raise InputError(f'device = "{name}": not available here; use auto or {" or ".join(usable)}')
    return torch.device(usable[0] if name == "auto" else name)


def _missing_kernels() -> str | None:
    """torch calls a GPU available even if it was built without code for it, as recent builds are for a V100."""
    built = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    if not built:  # an AMD build, which names its targets otherwise
        return None
    major, minor = torch.cuda.get_device_capability()
    for kind, built_major, built_minor in built:
        old_enough = (int(built_major), int(built_minor)) <= (major, minor)
        # Machine code (sm) runs within its own generation only; the driver compiles the other for any later one.
        if old_enough and (kind == "compute" or int(built_major) == major):
            return None
    targets = ", ".join(torch.cuda.get_arch_list())
    return f"torch {torch.__version__} has kernels for {targets}, and none for this GPU (sm_{major}{minor})"


def hardware_for(device: torch.device, precision: Precision) -> Hardware:
    """Mixed precision wherever the processor has instructions for it, since emulation is slow."""
    dtype = torch.float32
    if precision == "mixed" and device.type == "cuda":
        dtype = torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    # torch 2.9, which Arm needs, has no public way to ask this.
    elif precision == "mixed" and device.type == "cpu" and torch.cpu._is_avx512_bf16_supported():
        dtype = torch.bfloat16
    return Hardware(device, dtype)


def exact_convolutions(device: torch.device) -> AbstractContextManager:
    """Left alone, cuDNN rounds float32 to TF32's ten bits, and may pick algorithms whose sums vary by run."""
    if device.type != "cuda":
        return nullcontext()
    return torch.backends.cudnn.flags(enabled=True, benchmark=False, deterministic=True, allow_tf32=False)


def layout_for(device: torch.device) -> torch.memory_format:
    """Channels last makes convolutions quicker, but before torch 2.14 batch norm on MPS computes it wrongly."""
    return torch.contiguous_format if device.type == "mps" else torch.channels_last


def move_to(network: nn.Module, device: torch.device) -> nn.Module:
    """The network on that device, in a layout that is safe there."""
    if layout_for(device) != torch.channels_last:
        network.to(memory_format=layout_for(device))
    return network.to(device)
