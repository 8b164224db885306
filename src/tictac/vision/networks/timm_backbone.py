"""Any backbone of the timm library, named as timm/NAME, with a new head."""

import difflib
from typing import Any

import timm
import torch
from timm.layers import BatchNormAct2d, Conv2dSame, pad_same
from timm.models._efficientnet_blocks import ConvBnAct, DepthwiseSeparableConv, EdgeResidual, InvertedResidual
from torch import Tensor, nn
from torch.nn import functional

from tictac.core.errors import InputError
from tictac.game.layout import image_size
from tictac.vision.config import TIMM, ModelConfig
from tictac.vision.networks.parts import Heads, Hints, Outputs, accept_grey
from tictac.vision.networks.patch_gradient import PatchGradientConv
from tictac.vision.networks.small_maps import SmallMapConv, SmallMapNorm, skip_dead_taps
from tictac.vision.networks.soft_start import keep_only_the_filters

_STOCHASTIC_DEPTH = 0.2  # as in torchvision's EfficientNetV2, which the authors trained


class TimmNetwork(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        name = config.architecture.removeprefix(TIMM)
        if not timm.is_model(name):
            alike = " or ".join(TIMM + each for each in difflib.get_close_matches(name, timm.list_models()))
            raise InputError(f"timm has no backbone {name}; " + (f"try {alike}" if alike else "see timm.list_models()"))
        options: dict[str, Any] = (
            {"drop_path_rate": _STOCHASTIC_DEPTH} if config.options.get("stochastic_depth") else {}
        )
        self.backbone = accept_grey(timm.create_model(name, num_classes=0, **options))
        self.enlarged_to: tuple[int, int] | None = None
        self.head = Heads(self._count_features(image_size(config.board)), config)
        if not self.enlarged_to:
            _use_quick_layers(self.backbone)
        _start_blocks_as_the_identity(self)
        self.hints = Hints(
            residual_blocks=tuple(name for name, block in self.named_modules() if _is_efficientnet_residual(block)),
            soft_start=_soft_start,
            pretrained_part="backbone",
        )

    def forward(self, ink: Tensor) -> Outputs:
        return self.head(self.features(ink))

    def features(self, ink: Tensor) -> Tensor:
        """(n, features), pooled over the picture."""
        if self.enlarged_to:
            ink = functional.interpolate(ink, self.enlarged_to, mode="bilinear")
        return self.backbone(ink)

    @torch.no_grad()
    def _count_features(self, size: tuple[int, int]) -> int:
        """A backbone that cannot take so small a picture, such as a transformer, gets it at the size of its own."""
        self.backbone.eval()
        try:
            return self.features(torch.zeros(1, 1, *size)).shape[1]
        except (AssertionError, RuntimeError):
            self.enlarged_to = tuple(self.backbone.pretrained_cfg["input_size"][1:])  # type: ignore[index]
            return self.features(torch.zeros(1, 1, *size)).shape[1]


class _SmallMapNormAct(SmallMapNorm):
    """timm's batch norm, which holds the activation that follows it."""

    drop: nn.Module
    act: nn.Module

    def forward(self, maps: Tensor) -> Tensor:
        return self.act(self.drop(super().forward(maps)))


class _SmallMapConvSame(SmallMapConv, Conv2dSame):
    """A depthwise 3x3 convolution of stride 2 with TensorFlow's padding, which pads an even side only at its end."""

    def _padding_before(self, side: int) -> int:
        return side % 2


class _PatchGradientConvSame(PatchGradientConv):
    """Any other convolution with TensorFlow's padding."""

    def forward(self, maps: Tensor) -> Tensor:
        return super().forward(pad_same(maps, self.kernel_size, self.stride, self.dilation))  # type: ignore[arg-type]


def _use_quick_layers(backbone: nn.Module) -> None:
    for layer in skip_dead_taps(backbone).modules():
        if type(layer) is BatchNormAct2d:
            layer.__class__ = _SmallMapNormAct  # type: ignore[assignment]
        elif type(layer) is Conv2dSame and layer.bias is None:
            is_depthwise = layer.groups == layer.in_channels == layer.out_channels
            if is_depthwise and (layer.kernel_size, layer.stride, layer.dilation) == ((3, 3), (2, 2), (1, 1)):
                layer.__class__ = _SmallMapConvSame
            else:
                layer.__class__ = _PatchGradientConvSame  # type: ignore[assignment]


def _is_efficientnet_residual(block: nn.Module) -> bool:
    return isinstance(block, ConvBnAct | DepthwiseSeparableConv | EdgeResidual | InvertedResidual) and block.has_skip


def _start_blocks_as_the_identity(network: nn.Module) -> None:
    """Forty blocks train in a few epochs only if the network starts shallow. timm does this for its ResNets itself."""
    for block in network.modules():
        if _is_efficientnet_residual(block):
            *_, last_norm = (layer for layer in block.children() if isinstance(layer, nn.BatchNorm2d))
            nn.init.zeros_(last_norm.weight)
        elif hasattr(block, "zero_init_last"):
            block.zero_init_last()  # type: ignore[operator]


def _soft_start(network: nn.Module) -> None:
    keep_only_the_filters(network)
    _start_blocks_as_the_identity(network)
