"""Which network to build."""

from collections.abc import Callable, Collection, Mapping

from pydantic import JsonValue
from torch import nn

from tictac.core.errors import InputError
from tictac.core.settings import Settings
from tictac.game.game import Game

TIMM = "timm/"  # starts the name of an architecture that is one of that library's backbones


class ModelConfig(Settings):
    """All that is needed to build a network again."""

    architecture: str
    board: Game
    reads_cells: bool
    options: dict[str, int]
    args: dict[str, JsonValue] = {}  # for the `build` of a user's file


Architectures = Mapping[str, Callable[[ModelConfig], nn.Module]]  # by family


def family_of(architecture: str) -> str:
    """All of timm's backbones are built by one function, and each other architecture by its own."""
    return f"{TIMM}NAME" if architecture.startswith(TIMM) else architecture


def require_architecture(section: str, architecture: str, architectures: Collection[str]) -> None:
    if family_of(architecture) not in architectures:
        raise InputError(f'{section}.architecture = "{architecture}": should be {" or ".join(architectures)}')
