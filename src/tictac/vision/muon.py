"""The Muon optimiser (Jordan and others, 2024) for a network's square layers, with Adam for the rest.

A layer's gradient is mostly a few strong directions. Muon steps equally far along all of them, so a rare pattern, such
as one odd opening, is learned about as soon as a common one. torch's own Muon takes no biases, and goes through the
layers one at a time in bfloat16, which many CPUs only emulate. Here they are one batch.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

_MOMENTUM = 0.9
_RATE_FACTOR = 2  # Muon's step, as a multiple of Adam's learning rate


class Muon(torch.optim.Adam):
    """All square weights must be of one size."""

    def __init__(self, parameters: Iterable[nn.Parameter], learning_rate: float) -> None:
        super().__init__(parameters, learning_rate, betas=(0.9, 0.99), fused=True)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        square = [each for each in group["params"] if each.ndim == 2 and each.shape[0] == each.shape[1]]
        directions = []
        for weight in square:
            state = self.state[weight]
            if not state:  # Adam expects a count of steps in every state that it loads
                state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))
            state["momentum"].mul_(_MOMENTUM).add_(weight.grad)
            directions.append(weight.grad.add(state["momentum"], alpha=_MOMENTUM))  # Nesterov's look ahead
            weight.grad = None  # so that Adam leaves it alone
        for weight, direction in zip(square, orthogonalised(torch.stack(directions)), strict=True):
            weight.sub_(direction, alpha=_RATE_FACTOR * group["lr"])
        super().step()


def orthogonalised(matrices: Tensor) -> Tensor:
    """(layers, width, width) with every singular value brought near 1, and the singular vectors unchanged."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)  # now none is above 1
    for _ in range(5):
        # This takes each singular value s to 3.44 s - 4.78 s³ + 2.03 s⁵: steep near 0, and near 1 thereafter.
        gram = matrices @ matrices.mT
        matrices = 3.4445 * matrices + (2.0315 * gram @ gram - 4.775 * gram) @ matrices
    return matrices
