"""A network that judges a picture, with what is needed to build it again, and its file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import nn

from tictac.core.errors import InputError
from tictac.core.tensor_file import Arrays, read_header
from tictac.game.board import LABEL_NAMES
from tictac.training.weights import read_network, write_network
from tictac.vision.config import Architectures, ModelConfig, family_of
from tictac.vision.networks.parts import with_input_of
from tictac.vision.own_training import NOTHING_REPLACED, OwnTraining

KIND = "network"


@dataclass(frozen=True)
class Model:
    config: ModelConfig
    network: nn.Module
    extras: Arrays = field(default_factory=dict)  # arrays that travel with the weights
    sources: dict[str, str] = field(default_factory=dict)  # of a user's network, the hash of each file that it needs
    own: OwnTraining = NOTHING_REPLACED

    @classmethod
    def build(cls, config: ModelConfig, architectures: Architectures, seed: int) -> "Model":
        # Weights are drawn on the CPU. `torch.manual_seed` would reseed the caller's GPUs as well.
        torch.default_generator.manual_seed(seed)
        network = architectures[family_of(config.architecture)](config)
        return cls(config, with_input_of(config, network).to(memory_format=torch.channels_last))

    @property
    def parameter_count(self) -> int:
        """The parameters behind the verdict, which leaves out a side head for the cells."""
        return sum(p.numel() for name, p in self.network.named_parameters() if "cell_head" not in name)

    def save(self, path: Path) -> None:
        pixels = "grey / 255" if self.config.options.get("paper_is_one") else "1 - grey / 255"
        header: dict[str, Any] = {
            "blueprint": self.config.model_dump(exclude_defaults=True),
            # For whoever takes the weights into other code.
            "input": f"{pixels}, at the image's own size, the same in every channel, and with no further normalisation",
            "classes": LABEL_NAMES,
        }
        if self.sources:
            header["sources"] = self.sources
        write_network(path, KIND, self.network, extras=self.extras, **header)

    @classmethod
    def load(cls, path: Path, architectures: Architectures) -> "Model":
        config = read_config(path)
        if family_of(config.architecture) not in architectures:
            raise InputError(f"{path}: unknown architecture '{config.architecture}'")
        return cls(config, *read_network(path, KIND, lambda _: cls.build(config, architectures, seed=0).network))


def read_config(path: Path) -> ModelConfig:
    return ModelConfig(**read_header(path, KIND)["blueprint"])  # the key that stored files have it under
