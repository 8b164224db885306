"""torchvision's EfficientNetV2 with a new head."""

from torch import nn
from torchvision.models import get_model

from tictac.vision.config import ModelConfig
from tictac.vision.networks.parts import Heads, Hints, accept_grey
from tictac.vision.networks.small_maps import skip_dead_taps


def efficientnet_v2(config: ModelConfig) -> nn.Module:
    network = get_model(config.architecture)
    network.classifier[1] = Heads(network.classifier[1].in_features, config)
    blocks = {name: block for name, block in network.named_modules() if getattr(block, "use_res_connect", False)}
    for block in blocks.values():
        # From random weights, forty blocks train in a few epochs only if each starts as the identity.
        nn.init.zeros_(block.block[-1][1].weight)
    early_layers = tuple(f"features.{stage}" for stage in range(4))  # down to 4x4 maps
    network.hints = Hints(early_layers=early_layers, residual_blocks=tuple(blocks))
    return accept_grey(skip_dead_taps(network))


ARCHITECTURES = {"efficientnet_v2_s": efficientnet_v2, "efficientnet_v2_m": efficientnet_v2}
