"""A convolution whose weight gradient in bfloat16 does not stall on a busy CPU. It is only a speed-up.

For small maps, the library's own kernel makes its threads meet after every image, and they spin while they wait. When
another program has one thread's core, as under `make repro`, a training step then takes up to ten times as long.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

Pair = tuple[int, int]


def weight_gradient(maps: Tensor, gradient: Tensor, kernel: Pair, stride: Pair, padding: Pair) -> Tensor:
    """One matrix product: each output pixel's gradient times the patch of the input that it saw."""
    pixels = maps.permute(0, 2, 3, 1)  # (n, height, width, inputs)
    padded = functional.pad(pixels, (0, 0, padding[1], padding[1], padding[0], padding[0]))
    patches = padded.unfold(1, kernel[0], stride[0]).unfold(2, kernel[1], stride[1])  # (n, rows, cols, inputs, *kernel)
    patches = patches.permute(0, 1, 2, 4, 5, 3).flatten(3).flatten(0, 2)  # (output pixels, taps · inputs)
    by_pixel = gradient.permute(0, 2, 3, 1).flatten(0, 2)  # (output pixels, outputs)
    return (by_pixel.T @ patches).unflatten(1, (*kernel, -1)).permute(0, 3, 1, 2)  # (outputs, inputs, *kernel)


class _Convolution(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, maps: Tensor, weight: Tensor, stride: Pair, padding: Pair) -> Tensor:
        context.save_for_backward(maps, weight)
        context.stride, context.padding = stride, padding
        return functional.conv2d(maps, weight, None, stride, padding)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, None, None]:
        (maps, weight), stride, padding = context.saved_tensors, context.stride, context.padding
        of_maps = None
        if context.needs_input_grad[0]:  # the first layer's input needs none
            of_maps = nn.grad.conv2d_input(maps.shape, weight, gradient, stride, padding)  # type: ignore[attr-defined]
        return of_maps, weight_gradient(maps, gradient, weight.shape[2:], stride, padding), None, None


class PatchGradientConv(nn.Conv2d):
    def _conv_forward(self, maps: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        learns_in_bfloat16 = torch.is_autocast_enabled("cpu") and torch.is_grad_enabled() and weight.requires_grad
        is_plain = (self.groups, self.dilation, self.padding_mode) == (1, (1, 1), "zeros") and bias is None
        if learns_in_bfloat16 and is_plain and self.kernel_size != (1, 1) and not isinstance(self.padding, str):
            return _Convolution.apply(maps.bfloat16(), weight.bfloat16(), self.stride, self.padding)
        return super()._conv_forward(maps, weight, bias)
