"""Vision transformers: the paper's ViT-B/32, and a small one sized for these pictures."""

from torch import nn
from torch.nn import functional
from torchvision.models import VisionTransformer
from torchvision.models import vit_b_32 as torchvision_vit_b_32

from tictac.game.layout import PITCH, image_size
from tictac.vision.model import Blueprint, Heads, accept_grey


def vit_b_32(blueprint: Blueprint) -> nn.Module:
    """One of its patches is larger than our picture, so pictures are enlarged to its 224 pixels."""
    network = torchvision_vit_b_32()
    network.register_forward_pre_hook(lambda _, ink: functional.interpolate(ink[0], 224, mode="bilinear"))
    return _with_heads(network, blueprint)


def vit_small(blueprint: Blueprint) -> nn.Module:
    """One patch per cell. torchvision's ViT takes squares, so pictures are padded to one."""
    height, width = image_size(blueprint.board)
    side = max(height, width) + 2
    network = VisionTransformer(side, PITCH, num_layers=4, num_heads=4, hidden_dim=128, mlp_dim=256)
    # With the usual faint start, patches cannot be told apart by place for many epochs.
    nn.init.normal_(network.encoder.pos_embedding, std=0.2)
    margins = 1, side - width - 1, 1, side - height - 1
    network.register_forward_pre_hook(lambda _, ink: functional.pad(ink[0], margins))
    return _with_heads(network, blueprint)


def _with_heads(network: VisionTransformer, blueprint: Blueprint) -> nn.Module:
    network.heads.head = Heads(network.hidden_dim, blueprint)
    return accept_grey(network)


ARCHITECTURES = {"vit_b_32": vit_b_32, "vit_small": vit_small}
