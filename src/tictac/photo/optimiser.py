"""Muon for convolutions, with AdamW for the rest. `vision.muon` says what Muon is for."""

import math

import torch

from tictac.vision.muon import orthogonalised

_MOMENTUM = 0.95
_FEWEST_OUTPUTS = 16  # a layer with fewer gives logits, whose directions should not be evened out


class ConvolutionMuon(torch.optim.AdamW):
    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            if weight.ndim not in (2, 4) or len(weight) < _FEWEST_OUTPUTS:
                continue
            state = self.state[weight]
            if not state:  # AdamW expects a count of steps in every state that it loads
                state.update(step=torch.zeros(()), momentum=torch.zeros_like(weight))
            ahead = weight.grad.add(state["momentum"].mul_(_MOMENTUM).add_(weight.grad), alpha=_MOMENTUM)
            matrix = ahead.reshape(1, len(weight), -1)  # a row per filter
            # This factor makes a step about as large as AdamW's at the same rate (Liu and others, 2025).
            rate = group["lr"] * 0.2 * math.sqrt(max(matrix.shape))
            weight.mul_(1 - group["lr"] * group["weight_decay"])
            weight.sub_(orthogonalised(matrix).reshape(weight.shape), alpha=rate)
            weight.grad = None  # so that AdamW leaves it alone
        super().step()
