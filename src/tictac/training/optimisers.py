"""AdamW and Muon, and one step of either."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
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
    """Muon (Jordan and others, 2024) for the weights in `rate_factors`, and AdamW for the rest.

    A layer's gradient is mostly a few strong directions. Muon steps equally far along all of them, so a rare pattern,
    such as one odd opening, is learned about as soon as a common one. The length of that step is the learning rate
    times the weight's factor. torch's own Muon takes no biases or convolutions, and always computes in bfloat16,
    which many CPUs only emulate.
    """

    def __init__(
        self,
        parameters: Iterable[nn.Parameter],
        *,
        rate_factors: Mapping[nn.Parameter, float],
        momentum: float,
        decay_factor: float = 1,  # on the weight decay of those weights
        iterations: int = 5,  # of `orthogonalised`
        dtype: torch.dtype = torch.float32,  # that it computes in
        **options: Any,
    ) -> None:
        parameters = list(parameters)
        super().__init__(parameters, fused=all(map(_can_be_fused, parameters)), **options)
        self._rate_factors, self._momentum, self._iterations, self._dtype = rate_factors, momentum, iterations, dtype
        self._decay_factor = decay_factor

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        by_shape = defaultdict(list)  # layers of one shape are orthogonalised as one batch
        for weight in self._rate_factors:
            if weight.grad is not None:  # a frozen or skipped layer has none
                by_shape[weight.shape].append(weight)
        for weights in by_shape.values():
            matrices = torch.stack([self._look_ahead(weight).flatten(1) for weight in weights])  # a row per output
            directions = orthogonalised(matrices.to(self._dtype), self._iterations)
            for weight, direction in zip(weights, directions, strict=True):
                weight.mul_(1 - group["lr"] * group["weight_decay"] * self._decay_factor)
                weight.sub_(direction.reshape(weight.shape), alpha=group["lr"] * self._rate_factors[weight])
                weight.grad = None  # so that AdamW leaves it alone
        super().step()

    def _look_ahead(self, weight: Any) -> Tensor:
        """The gradient with Nesterov's momentum."""
        state = self.state[weight]
        if not state:  # AdamW expects a count of steps in every state that it loads
            state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))
        state["momentum"].mul_(self._momentum).add_(weight.grad)
        return weight.grad.add(state["momentum"], alpha=self._momentum)


def muon_for_square_layers(network: nn.Module) -> Muon:
    """As the graph networks use it."""
    squares = [weight for weight in network.parameters() if weight.ndim == 2 and weight.shape[0] == weight.shape[1]]
    return Muon(
        network.parameters(), rate_factors=dict.fromkeys(squares, 2), momentum=0.9, betas=(0.9, 0.99), weight_decay=0
    )


def factor_like_adamw(weight: Tensor) -> float:
    """The rate factor with which Muon's step is about as large as AdamW's (Liu and others, 2025)."""
    return 0.2 * math.sqrt(max(weight.flatten(1).shape))


def orthogonalised(matrices: Tensor, iterations: int) -> Tensor:
    """(layers, rows, cols) with every singular value brought near 1, and the singular vectors unchanged."""
    if matrices.shape[1] > matrices.shape[2]:  # the work grows with the square of the rows
        return orthogonalised(matrices.mT, iterations).mT
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)  # now none is above 1
    for _ in range(iterations):
        # This takes each singular value s to 3.44 s - 4.78 s³ + 2.03 s⁵: steep near 0, and near 1 thereafter.
        gram = matrices @ matrices.mT
        matrices = 3.4445 * matrices + (2.0315 * gram @ gram - 4.775 * gram) @ matrices
    return matrices
