"""Quicker convolutions for the tiny feature maps that a 28x28 picture shrinks to.

On maps of one to four pixels most taps of a kernel meet only padding, and the library's
convolutions spend their time rearranging weights. Outputs and parameter names stay torchvision's.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional


class SmallMapConv(nn.Conv2d):
    """A convolution that is either dense or depthwise without bias, padded by half its odd, square kernel."""

    def forward(self, maps: Tensor) -> Tensor:
        height, width = maps.shape[2:]
        one_output = max(height, width) <= self.stride[0]
        if height * width > 16 or not (one_output or self.groups > 1 or self.kernel_size == (1, 1)):
            return super().forward(maps)
        # Channels last is how both already lie in memory.
        pixels, taps = maps.permute(0, 2, 3, 1), self.weight.permute(0, 2, 3, 1)
        result = self._depthwise(pixels, taps) if self.groups > 1 else self._dense(pixels, taps)
        return result.permute(0, 3, 1, 2)

    def _dense(self, pixels: Tensor, taps: Tensor) -> Tensor:
        step, centre = self.stride[0], self.kernel_size[0] // 2
        if centre == 0:
            return functional.linear(pixels[:, ::step, ::step], taps.flatten(1), self.bias)
        live = taps[:, centre : centre + pixels.shape[1], centre : centre + pixels.shape[2]]
        return functional.linear(pixels.flatten(1), live.flatten(1), self.bias)[:, None, None]

    def _depthwise(self, pixels: Tensor, taps: Tensor) -> Tensor:
        """Each channel as a small matrix from its input pixels to its output pixels."""
        rows, cols = (self._reach(side, pixels.device) for side in pixels.shape[1:3])
        matrices = torch.einsum("ypi,xqj,cij->yxpqc", rows, cols, taps[..., 0])
        matrices = matrices.flatten(2, 3).to(pixels.dtype).contiguous()
        terms = zip(pixels.flatten(1, 2).unbind(1), matrices.unbind(2), strict=True)
        first, *others = (pixel[:, None, None] * matrix for pixel, matrix in terms)
        return sum(others, first)

    def _reach(self, side: int, device: torch.device) -> Tensor:
        """Along one axis, 1 where a tap joins an input to an output: (outputs, inputs, taps)."""
        inputs = torch.arange(side, device=device)
        offsets = torch.arange(self.kernel_size[0], device=device) - self.kernel_size[0] // 2
        return (inputs[:, None] - inputs[:: self.stride[0], None, None] == offsets).to(self.weight.dtype)


def skip_dead_taps(network: nn.Module) -> nn.Module:
    for layer in network.modules():
        if type(layer) is nn.Conv2d and layer.kernel_size[0] <= 3:
            layer.__class__ = SmallMapConv
    return network
