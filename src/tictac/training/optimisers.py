"""AdamW and Muon, and one step of either."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn


def descend(loss: Tensor, optimiser: torch.optim.Optimizer, scaler: torch.GradScaler, clip: float | None) -> None:
    """One update. Nothing here waits for the device. `clip` is the largest norm of the gradient."""
    optimiser.zero_grad()
    scaler.scale(loss).backward()
    if clip:
        scaler.unscale_(optimiser)
        nn.utils.clip_grad_norm_([each for group in optimiser.param_groups for each in group["params"]], clip)
    scaler.step(optimiser)
    scaler.update()


def adamw(parameters: Sequence[nn.Parameter], learning_rate: float, **options: Any) -> torch.optim.AdamW:
    return torch.optim.AdamW(parameters, learning_rate, fused=all(map(_can_be_fused, parameters)), **options)


def _can_be_fused(parameter: nn.Parameter) -> bool:
    """The fused kernel walks raw memory. It refuses complex numbers, and silently misses parts of a strided view."""
    is_dense = torch.empty_like(parameter, device="meta").stride() == parameter.stride()
    return parameter.is_floating_point() and is_dense


class Muon(torch.optim.AdamW):
    """Muon (Jordan and others, 2024) for the weights that `takes` picks, and AdamW for the rest.

    A layer's gradient is mostly a few strong directions. Muon steps equally far along all of them, so a rare pattern,
    such as one odd opening, is learned about as soon as a common one. torch's own Muon takes no biases or convolutions,
    and goes through the layers one at a time in bfloat16, which many CPUs only emulate.

    Its step is `rate_factor` times the learning rate. Without one, it is about as large as AdamW's (Liu and others,
    2025).
    """

    def __init__(
        self,
        parameters: Iterable[nn.Parameter],
        *,
        takes: Callable[[Tensor], bool],
        momentum: float,
        rate_factor: float | None = None,
        **options: Any,
    ) -> None:
        super().__init__(parameters, fused=True, **options)
        self._momentum, self._rate_factor = momentum, rate_factor
        self._by_shape: dict[torch.Size, list[Tensor]] = {}  # layers of one shape are orthogonalised as one batch
        for weight in filter(takes, self.param_groups[0]["params"]):
            self._by_shape.setdefault(weight.shape, []).append(weight)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weights in self._by_shape.values():
            matrices = torch.stack([self._look_ahead(weight).flatten(1) for weight in weights])  # a row per output
            rate = group["lr"] * (self._rate_factor or 0.2 * math.sqrt(max(matrices.shape[1:])))
            for weight, direction in zip(weights, orthogonalised(matrices), strict=True):
                weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(direction.reshape(weight.shape), alpha=rate)
                weight.grad = None  # so that AdamW leaves it alone
        super().step()

    def _look_ahead(self, weight: Any) -> Tensor:
        """The gradient with Nesterov's momentum."""
        if not (state := self.state[weight]):  # AdamW expects a count of steps in every state that it loads
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))
        return weight.grad.add(state["momentum"].mul_(self._momentum).add_(weight.grad), alpha=self._momentum)


def muon_for_square_layers(network: nn.Module) -> Muon:
    """As the graph networks use it."""

    def is_square(weight: Tensor) -> bool:
        return weight.ndim == 2 and weight.shape[0] == weight.shape[1]

    return Muon(network.parameters(), takes=is_square, momentum=0.9, rate_factor=2, betas=(0.9, 0.99), weight_decay=0)


def orthogonalised(matrices: Tensor) -> Tensor:
    """(layers, rows, cols) with every singular value brought near 1, and the singular vectors unchanged."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)  # now none is above 1
    for _ in range(5):
        # This takes each singular value s to 3.44 s - 4.78 s³ + 2.03 s⁵: steep near 0, and near 1 thereafter.
        gram = matrices @ matrices.mT
        matrices = 3.4445 * matrices + (2.0315 * gram @ gram - 4.775 * gram) @ matrices
    return matrices
