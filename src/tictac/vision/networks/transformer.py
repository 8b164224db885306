"""Vision transformers: the paper's ViT-B/32, and a small one sized for these pictures."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.models import vit_b_32 as torchvision_vit_b_32
from torchvision.models.vision_transformer import EncoderBlock

from tictac.game.layout import PITCH
from tictac.vision.model import Blueprint, Heads, Output, accept_grey

_WIDTH, _DEPTH, _HEADS = 64, 4, 8


def vit_b_32(blueprint: Blueprint) -> nn.Module:
    """One of its patches is larger than our picture, so pictures are enlarged to its 224 pixels."""
    network = torchvision_vit_b_32()
    network.register_forward_pre_hook(lambda _, ink: functional.interpolate(ink[0], 224, mode="bilinear"))
    network.heads.head = Heads(network.hidden_dim, blueprint)
    return accept_grey(network)


class SmallViT(nn.Module):
    """One patch per cell. The verdict is read from the mean of the patches."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.embed = nn.Conv2d(1, _WIDTH, PITCH, stride=PITCH, padding=1)
        # A patch's place starts as strong as its contents. With the usual faint start, lines are not learned.
        self.places = nn.Parameter(torch.randn(blueprint.board.cells, _WIDTH))
        self.blocks = nn.Sequential(*(EncoderBlock(_HEADS, _WIDTH, 2 * _WIDTH, 0, 0) for _ in range(_DEPTH)))
        self.norm = nn.LayerNorm(_WIDTH)
        self.head = Heads(_WIDTH, blueprint.model_copy(update={"reads_cells": False}))
        # Each patch names its own cell, which is learned far sooner than naming all of them at once.
        self.cell_head = nn.Linear(_WIDTH, 3) if blueprint.reads_cells else None

    def forward(self, ink: Tensor) -> Output:
        patches = functional.layer_norm(self.embed(ink).flatten(2).transpose(1, 2), (_WIDTH,))
        tokens = self.norm(self.blocks(patches + self.places))
        return Output(self.head(tokens.mean(1)).verdict, self.cell_head(tokens) if self.cell_head else None)


ARCHITECTURES: dict[str, Callable[[Blueprint], nn.Module]] = {"vit_b_32": vit_b_32, "vit_small": SmallViT}
