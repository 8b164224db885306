"""What every network has in common, and its file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from tictac.core.errors import InputError
from tictac.core.settings import Settings
from tictac.core.tensor_file import Arrays, read_arrays, write_arrays
from tictac.game.board import Shape
from tictac.vision.device import layout_for

TIMM = "timm/"  # starts the name of an architecture that is one of that library's backbones
_EXTRA = "extra."


class Output(NamedTuple):
    """Logits. Every network maps ink (n, 1, height, width) to this."""

    verdict: Tensor  # (n, 3): tie, O, X
    cells: Tensor | None  # (n, cells, 3): empty, O, X


class Blueprint(Settings):
    """All that is needed to build a network again."""

    architecture: str
    board: Shape
    reads_cells: bool
    options: dict[str, int]


Architectures = Mapping[str, Callable[[Blueprint], nn.Module]]  # by family


def family_of(architecture: str) -> str:
    """All of timm's backbones are built by one function, and each other architecture by its own."""
    return f"{TIMM}NAME" if architecture.startswith(TIMM) else architecture


@dataclass(frozen=True)
class Hints:
    """What an architecture tells the trainer about itself, as the attribute `hints` of its network."""

    early_layers: tuple[str, ...] = ()  # those that read the marks, by name; a recipe's late epochs freeze them
    soft_start: Callable[[nn.Module], None] | None = None  # changes the starting weights, if the recipe asks
    pretrained_part: str = ""  # the module that published weights are for, if that is not the whole network


def hints_of(network: nn.Module) -> Hints:
    hints = getattr(network, "hints", None)
    return hints if isinstance(hints, Hints) else Hints()


class Heads(nn.Linear):
    """A network's last layer, with an optional second one beside it that names the cells."""

    def __init__(self, features: int, blueprint: Blueprint) -> None:
        super().__init__(features, 3)
        self.cell_head = nn.Linear(features, 3 * blueprint.board.cells) if blueprint.reads_cells else None

    def forward(self, features: Tensor) -> Output:  # type: ignore[override]
        cells = None if self.cell_head is None else self.cell_head(features).unflatten(1, (-1, 3))
        return Output(super().forward(features), cells)


def head_layers(network: nn.Module) -> dict[str, nn.Module]:
    """By name, the layers that pretrained weights leave out: our `Heads`, or else the last layer with weights."""
    layers = {name: layer for name, layer in network.named_modules() if list(layer.parameters(recurse=False))}
    return {name: layer for name, layer in layers.items() if isinstance(layer, Heads)} or dict([layers.popitem()])


def to_ink(images: Tensor) -> Tensor:
    """uint8 pictures as 0 for paper to 1 for ink, so that zero padding is more paper."""
    return 1 - images[:, None].float() / 255


def accept_grey(network: nn.Module) -> nn.Module:
    """Let a network that was made for colour take one channel, repeated."""
    network.register_forward_pre_hook(
        lambda _, inputs: inputs[0].expand(-1, 3, -1, -1).contiguous(memory_format=layout_for(inputs[0].device))
    )
    return network


def with_input_of(blueprint: Blueprint, network: nn.Module) -> nn.Module:
    """Every network is called on ink. One that is to see paper as 1 turns it round first."""
    if blueprint.options.get("paper_is_one"):
        nn.Module.register_forward_pre_hook(network, lambda _, inputs: 1 - inputs[0], prepend=True)
    return network


def weights_of(network: nn.Module) -> Arrays:
    return {name: np.array(value.cpu().numpy(), order="C") for name, value in network.state_dict().items()}


def set_weights(network: nn.Module, weights: Arrays) -> None:
    network.load_state_dict({name: torch.from_numpy(value) for name, value in weights.items()})


@dataclass(frozen=True)
class Model:
    blueprint: Blueprint
    network: nn.Module
    extras: Arrays = field(default_factory=dict)  # arrays that travel with the weights
    sources: dict[str, str] = field(default_factory=dict)  # of a user's network, the hash of each file that it needs

    @classmethod
    def build(cls, blueprint: Blueprint, architectures: Architectures, seed: int) -> "Model":
        # Weights are drawn on the CPU. `torch.manual_seed` would reseed the caller's GPUs as well.
        torch.default_generator.manual_seed(seed)
        network = architectures[family_of(blueprint.architecture)](blueprint)
        return cls(blueprint, with_input_of(blueprint, network).to(memory_format=torch.channels_last))

    @property
    def parameter_count(self) -> int:
        """The parameters behind the verdict, which leaves out a side head for the cells."""
        return sum(p.numel() for name, p in self.network.named_parameters() if "cell_head" not in name)

    def save(self, path: Path) -> None:
        arrays = weights_of(self.network) | {_EXTRA + name: value for name, value in self.extras.items()}
        sources = {"sources": self.sources} if self.sources else {}
        write_arrays(path, "network", arrays, blueprint=self.blueprint.model_dump(), **sources)

    @classmethod
    def load(cls, path: Path, architectures: Architectures) -> "Model":
        arrays, header = read_arrays(path, "network")
        blueprint = Blueprint(**header["blueprint"])
        if family_of(blueprint.architecture) not in architectures:
            raise InputError(f"{path}: unknown architecture '{blueprint.architecture}'")
        extras = {name.removeprefix(_EXTRA): arrays.pop(name) for name in list(arrays) if name.startswith(_EXTRA)}
        with torch.random.fork_rng(devices=[]):
            network = cls.build(blueprint, architectures, seed=0).network
        set_weights(network, arrays)
        return cls(blueprint, network.eval(), extras)
