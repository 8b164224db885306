"""What the architectures share: their input, their outputs and their last layer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from tictac.training.device import layout_for
from tictac.vision.config import ModelConfig
from tictac.vision.recipe import Recipe


class Outputs(NamedTuple):
    """Logits. Every network maps ink (n, 1, height, width) to this."""

    verdict: Tensor  # (n, 3): tie, O, X
    cells: Tensor | None  # (n, cells, 3): empty, O, X
    as_returned: object = None  # by a user's network that has a loss of its own


@dataclass(frozen=True)
class Hints:
    """What an architecture tells the trainer about itself, as the attribute `hints` of its network."""

    early_layers: tuple[str, ...] = ()  # those that read the marks, by name; a recipe may freeze them
    residual_blocks: tuple[str, ...] = ()  # those that add to their input, and so can be skipped
    norm_places: tuple[tuple[str, str], ...] = ()  # each layer that batch norm can be folded into, and its ReLU
    soft_start: Callable[[nn.Module], None] | None = None  # changes the starting weights, if the recipe asks
    pretrained_part: str = ""  # the module that published weights are for, if that is not the whole network


def idle_keys(recipe: Recipe, network: nn.Module) -> list[str]:
    """The keys of the recipe that ask for something which this architecture has no place for."""
    hints = hints_of(network)
    places = {
        "soft_start": hints.soft_start,
        "freeze_after": hints.early_layers,
        "skip_blocks": hints.residual_blocks,
        "batch_norm": hints.norm_places,
        "dropout": any(isinstance(layer, nn.Dropout) for layer in network.modules()),
    }
    return [key for key, has_a_place in places.items() if getattr(recipe, key) and not has_a_place]


def hints_of(network: nn.Module) -> Hints:
    hints = getattr(network, "hints", None)
    return hints if isinstance(hints, Hints) else Hints()


class Heads(nn.Linear):
    """A network's last layer, with an optional second one that names the cells, for the auxiliary loss."""

    def __init__(self, features: int, config: ModelConfig) -> None:
        super().__init__(features, 3)
        self.cell_head = nn.Linear(features, 3 * config.board.cells) if config.reads_cells else None

    def forward(self, features: Tensor) -> Outputs:  # type: ignore[override]
        cells = None if self.cell_head is None else self.cell_head(features).unflatten(1, (-1, 3))
        return Outputs(super().forward(features), cells)


def head_layers(network: nn.Module) -> dict[str, nn.Module]:
    """By name, the layers that pretrained weights leave out: our `Heads`, or else the last layer with weights."""
    layers = {name: layer for name, layer in network.named_modules() if list(layer.parameters(recurse=False))}
    return {name: layer for name, layer in layers.items() if isinstance(layer, Heads)} or dict([layers.popitem()])


def to_ink(images: Tensor) -> Tensor:
    """uint8 pictures as 0 for paper to 1 for ink, so that zero padding is more paper."""
    return 1 - images[:, None].float() / 255


def accept_grey(network: nn.Module) -> nn.Module:
    """Let a network that was made for colour take one channel, repeated."""
    network.register_forward_pre_hook(_repeat_the_channel)
    return network


def _repeat_the_channel(_: nn.Module, inputs: tuple[Tensor]) -> Tensor:
    """Hooks are named functions, since `torch.save` cannot store a lambda."""
    layout = torch.contiguous_format if torch.compiler.is_exporting() else layout_for(inputs[0].device)
    return inputs[0].expand(-1, 3, -1, -1).contiguous(memory_format=layout)


def _turn_round(_: nn.Module, inputs: tuple[Tensor]) -> Tensor:
    return 1 - inputs[0]


def with_input_of(config: ModelConfig, network: nn.Module) -> nn.Module:
    """Every network is called on ink. One that is to see paper as 1 turns it round first."""
    if config.options.get("paper_is_one"):
        nn.Module.register_forward_pre_hook(network, _turn_round, prepend=True)
    return network
