"""The paper's CNN, layer for layer. Its final softmax is left to the loss."""

from torch import nn

from tictac.game.layout import image_size
from tictac.vision.config import ModelConfig
from tictac.vision.networks.parts import Heads, Hints


def paper_cnn(config: ModelConfig) -> nn.Module:
    height, width = ((side - 2) // 4 for side in image_size(config.board))
    network = nn.Sequential(
        *(nn.Conv2d(1, 32, 3, padding=1), nn.ReLU(inplace=True)),
        # The paper has each ReLU before its pooling. After it, the result is the same for a quarter of the work.
        *(nn.Conv2d(32, 64, 5, padding=1), nn.MaxPool2d(2), nn.ReLU()),
        *(nn.Conv2d(64, 128, 3, padding=1), nn.MaxPool2d(2), nn.ReLU()),
        nn.Flatten(),
        *(nn.Linear(128 * height * width, 1024), nn.ReLU(), nn.Dropout(0.3)),
        *(nn.Linear(1024, 512), nn.ReLU(), nn.Dropout(0.3)),
        Heads(512, config),
    )
    kaiming = nn.init.kaiming_uniform_ if config.options.get("uniform_start") else nn.init.kaiming_normal_
    for layer in network:
        if isinstance(layer, nn.Conv2d | nn.Linear):
            kaiming(layer.weight, nonlinearity="relu")
    network.hints = Hints(  # type: ignore[assignment]
        # With the first layer frozen, the second, which is two thirds of the work, need not pass a gradient back.
        early_layers=("0",),
        norm_places=(("2", "4"), ("5", "7"), ("9", "10"), ("12", "13")),
        soft_start=_quiet_heads,
    )
    return network


def _quiet_heads(network: nn.Module) -> None:
    """Kaiming's scale makes the first answers confidently wrong, and undoing that kills many hidden units."""
    for layer in network.modules():
        if isinstance(layer, Heads):
            for parameter in layer.parameters():
                parameter.data *= 0.1


ARCHITECTURES = {"paper_cnn": paper_cnn}
