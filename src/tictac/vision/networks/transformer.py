"""Vision transformers: the paper's ViT-B/32, and a small one sized for these pictures."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.models import vit_b_32 as torchvision_vit_b_32
from torchvision.models.vision_transformer import EncoderBlock

from tictac.game.layout import PITCH
from tictac.vision.config import ModelConfig
from tictac.vision.networks.parts import Heads, Outputs, accept_grey

_WIDTH, _DEPTH, _HEADS = 64, 4, 8


def vit_b_32(config: ModelConfig) -> nn.Module:
    """One of its patches is larger than our picture, so pictures are enlarged to its 224 pixels."""
    network = torchvision_vit_b_32()
    network.register_forward_pre_hook(_enlarge)
    network.heads.head = Heads(network.hidden_dim, config)
    return accept_grey(network)


def _enlarge(_: nn.Module, inputs: tuple[Tensor]) -> Tensor:
    return functional.interpolate(inputs[0], 224, mode="bilinear")


class SmallViT(nn.Module):
    """One patch per cell. The verdict is read from the mean of the patches."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.embed = nn.Conv2d(1, _WIDTH, PITCH, stride=PITCH, padding=1)
        # A patch's place starts as strong as its contents. With the usual faint start, lines are not learned.
        self.places = nn.Parameter(torch.randn(config.board.cells, _WIDTH))
        self.blocks = nn.Sequential(*(EncoderBlock(_HEADS, _WIDTH, 2 * _WIDTH, 0, 0) for _ in range(_DEPTH)))
        self.norm = nn.LayerNorm(_WIDTH)
        self.head = Heads(_WIDTH, config.model_copy(update={"reads_cells": False}))
        # Each patch names its own cell, which is learned far sooner than naming all of them at once.
        self.cell_head = nn.Linear(_WIDTH, 3) if config.reads_cells else None

    def forward(self, ink: Tensor) -> Outputs:
        patches = functional.layer_norm(self.embed(ink).flatten(2).transpose(1, 2), (_WIDTH,))
        tokens = self.norm(self.blocks(patches + self.places))
        return Outputs(self.head(tokens.mean(1)).verdict, self.cell_head(tokens) if self.cell_head else None)


ARCHITECTURES: dict[str, Callable[[ModelConfig], nn.Module]] = {"vit_b_32": vit_b_32, "vit_small": SmallViT}
