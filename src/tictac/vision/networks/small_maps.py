"""Quicker layers for the tiny feature maps that a 28x28 picture shrinks to.

ResNet50 and EfficientNetV2 halve their maps five times, to 2x2 and then 1x1. There most taps (the nine weights of
a 3x3 kernel) meet only padding, yet the library's convolution multiplies them all. These layers compute the same
outputs from the live taps alone, and keep torchvision's parameter names.

That trades one large operation for several small ones. It pays on a CPU. A GPU spends its time on launching
operations rather than on arithmetic, so it gets the library's layers.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tictac.vision.networks.patch_gradient import PatchGradientConv

_MOST_PIXELS = 16  # on larger maps most taps are live, and the library is quicker


def _pays(maps: Tensor) -> bool:
    """An exported network gets the library's layers too, which every runtime knows."""
    return maps.device.type == "cpu" and not torch.compiler.is_exporting()


class SmallMapConv(PatchGradientConv):
    """A convolution that is either dense or depthwise without bias, padded by half its kernel of 1x1 or 3x3."""

    def forward(self, maps: Tensor) -> Tensor:
        height, width = maps.shape[2:]
        # The library is slow at a strided 1x1 kernel on a map of any size.
        skips_pixels = self.kernel_size == (1, 1) and self.stride != (1, 1) and self.groups == 1
        if not _pays(maps) or (height * width > _MOST_PIXELS and not skips_pixels):
            return super().forward(maps)
        # Channels last is how both already lie in memory, so nothing is copied.
        pixels = maps.permute(0, 2, 3, 1)  # (n, height, width, inputs)
        taps = self.weight.permute(0, 2, 3, 1)  # (outputs, kernel, kernel, inputs)
        if self.groups > 1:
            result = self._depthwise(pixels, taps)
        elif self.kernel_size == (1, 1):
            result = self._pointwise(pixels, taps)
        elif max(height, width) <= 2:
            result = self._dense(pixels, taps)
        else:
            return super().forward(maps)
        return result.permute(0, 3, 1, 2)

    def _pointwise(self, pixels: Tensor, taps: Tensor) -> Tensor:
        """A 1x1 kernel is a linear layer on each pixel that the stride keeps."""
        step = self.stride[0]
        # Without gradients, torch would answer a strided input by copying the weights once for every image.
        return functional.linear(pixels[:, ::step, ::step].contiguous(), taps.flatten(1), self.bias)

    def _dense(self, pixels: Tensor, taps: Tensor) -> Tensor:
        """On at most 2x2 pixels a 3x3 kernel covers the whole map, wherever it stands.

        So each output pixel is a linear layer on the whole map, whose weights are the taps that lie over it.
        """
        height, width = pixels.shape[1:3]
        whole_map = pixels.flatten(1)  # (n, height · width · inputs)
        # Taken apart once, since every slice of the kernel would fill a whole kernel with zeros for its gradient.
        each_tap = taps.flatten(1, 2).unbind(1)  # nine of (outputs, inputs), row by row

        def output_at(row: int, col: int) -> Tensor:
            top, left = 1 - row, 1 - col  # the tap over the map's first pixel; tap (1, 1) is over (row, col)
            live = [each_tap[3 * (top + y) + left + x] for y in range(height) for x in range(width)]
            return functional.linear(whole_map, torch.cat(live, 1), self.bias)  # (n, outputs)

        rows, cols = range(0, height, self.stride[0]), range(0, width, self.stride[0])
        outputs = torch.stack([output_at(row, col) for row in rows for col in cols], 1)
        return outputs.unflatten(1, (len(rows), len(cols)))

    def _depthwise(self, pixels: Tensor, taps: Tensor) -> Tensor:
        """Channels do not mix, so each has a small matrix from its input pixels to its output pixels."""
        rows, cols = (self._reach(side) for side in pixels.shape[1:3])
        # Put each tap where it joins input (p, q) to output (y, x): c is the channel, and (i, j) the tap.
        matrices = torch.einsum("ypi,xqj,cij->yxpqc", rows, cols, taps[..., 0])
        matrices = matrices.flatten(2, 3).to(pixels.dtype).contiguous()  # (out rows, out cols, in pixels, channels)
        # Add up one input pixel at a time. A batched matrix product would first have to put the channels in front.
        inputs = pixels.flatten(1, 2).unbind(1)  # each (n, channels)
        first, *others = (
            pixel[:, None, None] * matrix for pixel, matrix in zip(inputs, matrices.unbind(2), strict=True)
        )
        return sum(others, first)  # (n, out rows, out cols, channels)

    def _reach(self, side: int) -> Tensor:
        """Along one axis, 1 where a tap joins an input to an output: (outputs, inputs, taps)."""
        inputs = torch.arange(side)
        firsts = inputs[:: self.stride[0]] - self._padding_before(side)  # the input under each output's first tap
        return (inputs[:, None] - firsts[:, None, None] == torch.arange(self.kernel_size[0])).to(self.weight.dtype)

    def _padding_before(self, side: int) -> int:
        return self.kernel_size[0] // 2


class SmallMapNorm(nn.BatchNorm2d):
    """Batch norm that treats a 1x1 map as the vector that it is.

    One pixel is channels first and channels last at once. When torch guesses differently for a map and
    for its gradient, it falls back to a loop that is four times as slow.
    """

    def forward(self, maps: Tensor) -> Tensor:
        if not _pays(maps) or maps.shape[2:] != (1, 1):
            return super().forward(maps)
        return super().forward(maps.flatten(1))[:, :, None, None]

    def _check_input_dim(self, maps: Tensor) -> None:
        """The library's check would refuse the vector."""


def _suits_small_map_conv(layer: nn.Conv2d) -> bool:
    """Any other convolution would get wrong results from it, so it keeps the library's code."""
    is_depthwise = layer.groups == layer.in_channels == layer.out_channels and layer.bias is None
    return (
        (layer.kernel_size, layer.padding) in (((1, 1), (0, 0)), ((3, 3), (1, 1)))
        and (layer.dilation, layer.padding_mode) == ((1, 1), "zeros")
        and layer.stride[0] == layer.stride[1]
        and (layer.groups == 1 or is_depthwise)
    )


def skip_dead_taps(network: nn.Module) -> nn.Module:
    for layer in network.modules():
        # Changing the class keeps the layer's weights, names and place in the network.
        if type(layer) is nn.Conv2d:
            layer.__class__ = SmallMapConv if _suits_small_map_conv(layer) else PatchGradientConv
        elif type(layer) is nn.BatchNorm2d:
            layer.__class__ = SmallMapNorm
    return network
