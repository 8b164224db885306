"""torchvision's ResNet50 with a new head."""

from torch import nn
from torchvision.models import resnet50 as torchvision_resnet50

from tictac.vision.model import Blueprint, Heads, accept_grey
from tictac.vision.networks.small_maps import skip_dead_taps


def resnet50(blueprint: Blueprint) -> nn.Module:
    network = torchvision_resnet50(zero_init_residual=True)
    network.fc = Heads(network.fc.in_features, blueprint)
    return accept_grey(skip_dead_taps(network))


ARCHITECTURES = {"resnet50": resnet50}
