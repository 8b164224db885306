"""torchvision's ResNet50 with a new head."""

from torch import nn
from torchvision.models import resnet50 as torchvision_resnet50
from torchvision.models.resnet import Bottleneck

from tictac.vision.config import ModelConfig
from tictac.vision.networks.parts import Heads, Hints, accept_grey
from tictac.vision.networks.small_maps import skip_dead_taps
from tictac.vision.networks.soft_start import keep_only_the_filters


def resnet50(config: ModelConfig) -> nn.Module:
    network = torchvision_resnet50(zero_init_residual=True)
    network.fc = Heads(network.fc.in_features, config)
    blocks = {name: block for name, block in network.named_modules() if isinstance(block, Bottleneck)}
    network.hints = Hints(
        early_layers=("conv1", "bn1", "layer1", "layer2"),
        residual_blocks=tuple(name for name, block in blocks.items() if block.downsample is None),
        soft_start=_restart_around_the_filters,
    )
    return accept_grey(skip_dead_taps(network))


def _restart_around_the_filters(network: nn.Module) -> None:
    keep_only_the_filters(network)
    for block in network.modules():
        if isinstance(block, Bottleneck) and block.downsample is None:
            nn.init.zeros_(block.bn3.weight)  # the block starts as the identity, so the network starts shallow
        elif isinstance(block, Bottleneck) and block.stride > 1:
            # This shortcut skips three pixels in four, and with them whole marks, so the other path should lead.
            nn.init.constant_(block.downsample[1].weight, 0.3)


ARCHITECTURES = {"resnet50": resnet50}
