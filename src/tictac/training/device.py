"""Where training runs, and in what precision."""

import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import nn

from tictac.core.errors import InputError
from tictac.training.gpu_problems import why_no_cuda

DeviceName = Literal["auto", "cpu", "cuda", "mps"]
Precision = Literal["mixed", "full"]


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype  # of the heavy arithmetic; weights stay in float32

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def loss_scaler(self) -> torch.GradScaler:
        """float16 would round small gradients to 0, so the loss is scaled up first. Elsewhere this does nothing."""
        return torch.GradScaler(self.device.type, enabled=self.dtype == torch.float16)

    def __str__(self) -> str:
        return f"{self.device}, {str(self.dtype).removeprefix('torch.')}"


def pick_device(name: DeviceName, *, sizes_vary: bool = False) -> torch.device:
    """If the tensors' `sizes_vary` from pass to pass, `auto` avoids MPS, where torch keeps a graph for each size."""
    problem = why_no_cuda() if name in ("auto", "cuda") else None
    if problem and name == "cuda":
        raise InputError(f'device = "cuda": {problem}')
    if problem:
        print(f"note: the GPU is not used: {problem}", file=sys.stderr)
    present = {"cuda": torch.cuda.is_available() and not problem, "mps": torch.backends.mps.is_available(), "cpu": True}
    usable = [kind for kind, found in present.items() if found]
    if name == "auto":
        return torch.device(next(kind for kind in usable if not (kind == "mps" and sizes_vary)))
    if name not in usable:
        raise InputError(f'device = "{name}": not available here; use auto or {" or ".join(usable)}')
    return torch.device(name)


def processor(device: torch.device) -> dict[str, list[str]]:
    """For a file of metrics: what decides how a training's sums are rounded. DVC's tables leave a list out."""
    if device.type != "cpu":
        return {"processor": [torch.cuda.get_device_name(device) if device.type == "cuda" else device.type]}
    is_named = hasattr(torch.cpu, "get_capabilities")  # not by torch 2.9, which Arm needs
    name = str(torch.cpu.get_capabilities().get("cpu_name")) if is_named else platform.machine()
    features = [torch.backends.cpu.get_cpu_capability()]
    if _cpu_has_bfloat16():
        features.append("bfloat16")
    return {"processor": [name, *features]}


def hardware_for(device: torch.device, precision: Precision) -> Hardware:
    """Mixed precision wherever the processor has instructions for it, since emulation is slow."""
    dtype = torch.float32
    if precision == "mixed" and device.type == "cuda":
        dtype = torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    elif precision == "mixed" and device.type == "cpu" and _cpu_has_bfloat16():
        dtype = torch.bfloat16
    return Hardware(device, dtype)


def _cpu_has_bfloat16() -> bool:
    """torch 2.9, which Arm needs, has no public way to ask. ATEN_CPU_CAPABILITY=avx2 switches the instructions off."""
    return torch.cpu._is_avx512_bf16_supported() and torch.backends.cpu.get_cpu_capability() == "AVX512"


@contextmanager
def exact_arithmetic(device: torch.device) -> Iterator[None]:
    """Left alone, a GPU may round float32 to TF32's ten bits, and cuDNN may pick algorithms whose sums vary by run."""
    if device.type != "cuda":
        yield
        return
    cudnn: Any = torch.backends.cudnn
    operations = (cudnn.conv, cudnn.rnn, torch.backends.cuda.matmul)
    precisions = [operation.fp32_precision for operation in operations]
    benchmark, deterministic = cudnn.benchmark, cudnn.deterministic

    def set_precisions(wanted: list[str]) -> None:
        # torch has this older switch too, and raises on reading it, as `cudnn.flags` does, if the two disagree.
        cudnn.allow_tf32 = wanted[0] == "tf32"
        for operation, precision in zip(operations, wanted, strict=True):
            operation.fp32_precision = precision

    set_precisions(["ieee"] * len(operations))
    cudnn.benchmark, cudnn.deterministic = False, True
    try:
        yield
    finally:
        set_precisions(precisions)
        cudnn.benchmark, cudnn.deterministic = benchmark, deterministic


def layout_for(device: torch.device) -> torch.memory_format:
    """Channels last makes convolutions quicker, but before torch 2.14 batch norm on MPS computes it wrongly."""
    return torch.contiguous_format if device.type == "mps" else torch.channels_last


def move_to(network: nn.Module, device: torch.device) -> nn.Module:
    """The network on that device, in a layout that is safe there."""
    if layout_for(device) != torch.channels_last:
        network.to(memory_format=layout_for(device))
    return network.to(device)
