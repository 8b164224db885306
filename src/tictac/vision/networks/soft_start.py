"""Readying pretrained weights for small pictures, which look nothing like the photographs that they were fitted to."""

from torch import nn

_FILTER_LENGTH = 0.7


def keep_only_the_filters(network: nn.Module) -> None:
    """Keep the direction of each filter that batch norm follows, but not the scales and shifts around it."""
    layers = [layer for layer in network.modules() if list(layer.parameters(recurse=False))]
    for layer, following in zip(layers, layers[1:], strict=False):
        if isinstance(following, nn.BatchNorm2d):
            following.reset_parameters()
            if isinstance(layer, nn.Conv2d):
                # Batch norm follows, so this changes no output. But Adam's steps turn a short filter faster.
                layer.weight.data *= _FILTER_LENGTH / layer.weight.data.flatten(1).norm(dim=1).mean()
