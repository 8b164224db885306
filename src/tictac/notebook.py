"""The pipeline's images and trained networks, as a notebook wants them. `tictac.api` hands these out."""

import warnings
from pathlib import Path

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.utils.data import Dataset

from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.dataset.split_file import PARTS, read_parts
from tictac.game.board import to_text
from tictac.game.examples import Examples
from tictac.game.layout import image_size
from tictac.project.notices import why_out_of_date
from tictac.vision.model import Model
from tictac.vision.networks.catalog import load_model
from tictac.vision.networks.parts import to_ink
from tictac.vision.predict import predict_ink


class Images(Dataset[tuple[Tensor, int]]):
    """Pairs of an image as the networks see it, (1, height, width) from 0 for paper to 1 for ink, and its label."""

    def __init__(self, examples: Examples) -> None:
        self.images = examples.images  # uint8 (n, height, width), dark on white
        self.labels = examples.labels.astype(np.int64)  # 0 for a tie, 1 for O, 2 for X
        self.boards: list[str] = to_text(examples.boards).tolist()

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, index: int) -> tuple[Tensor, int]:
        return to_ink(torch.from_numpy(self.images[index][None]))[0], int(self.labels[index])


class _Logits(nn.Module):
    """Without the auxiliary output, and so with a plain tensor that torch's tools take."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, ink: Tensor) -> Tensor:
        return self.network(ink).verdict


class Network:
    """A trained network. Calling it on images gives its chances of a tie, O and X."""

    def __init__(self, model: Model) -> None:
        self.model = model

    @property
    def module(self) -> nn.Module:
        """The torch module, from ink (n, 1, height, width), like the items of `Images`, to logits (n, 3)."""
        return _Logits(self.model.network).eval()

    def __call__(self, images: ArrayLike | Tensor) -> np.ndarray:
        """(3,) for one image and (n, 3) for several.

        Whole numbers are grey levels, dark on white, like `Images.images`. Floats are ink, like the items of `Images`.
        """
        pixels = images.detach().cpu() if isinstance(images, Tensor) else torch.from_numpy(np.array(images))
        size, is_ink = image_size(self.model.config.board), pixels.is_floating_point()
        leading = tuple(pixels.shape[:-2])
        if pixels.shape[-2:] != size or leading[1:] not in ((), (1,)) or not pixels.numel():
            raise InputError(
                f"this network takes grey images of {size[0]}×{size[1]} pixels, alone or in a batch, "
                f"not an array of shape {tuple(pixels.shape)}"
            )
        pixels = pixels.reshape(-1, 1, *size).float()
        if not 0 <= pixels.min() <= pixels.max() <= (1 if is_ink else 255):
            raise InputError("pixels should be whole numbers from 0 (ink) to 255, or floats from 0 (paper) to 1")
        ink = pixels if is_ink else to_ink(pixels[:, 0])
        if (ink.flatten(1).median(1).values > 0.5).any():
            turn_round = "1 - images" if is_ink else "255 - images"
            raise InputError(
                f"these images are mostly ink: paper is 255 in whole numbers, and 0 in floats; try {turn_round}"
            )
        chances = predict_ink(self.model.network, ink.split(256)).probabilities
        alone = not leading or (is_ink and leading == (1,))  # an item of `Images` has a channel, and no batch
        return chances[0] if alone else chances


def load_images(part: str | Path, project: Path) -> Images:
    if str(part).lower() not in (*PARTS, "all"):
        if not exists(part):
            raise InputError(f"{str(part)!r} is neither a file nor a part; use {', '.join(PARTS)} or all")
        part, project = "all", Path(part)
    # A checkout has the files in data/. `dvc get` and `dvc import` put them wherever they are told to.
    places = (
        [project] if project.is_file() else [folder / "images.safetensors" for folder in (project / "data", project)]
    )
    path = next(filter(exists, places), None)
    if not path:
        raise InputError(f"{places[0]}: no such file; run dvc repro split, or name the project's folder as project=")
    part, split = str(part).lower(), path.with_name("split.csv")
    _warn_if_stale(path if part == "all" else split)
    examples = Examples.load(path)
    return Images(examples if part == "all" else examples[read_parts(split, len(examples)) == part])


def load_network(network: str | Path, project: Path) -> Network:
    folders = project / "models", project / "models" / "own"
    named = [folder / f"{network}.safetensors" for folder in folders] if isinstance(network, str) else []
    for path in (*named, Path(network).expanduser()):
        if exists(path):
            model = load_model(path, project)
            _warn_if_stale(path)
            return Network(model)
    raise InputError(
        f"{str(network)!r} is neither a file nor a network in {folders[0]}; "
        "train it with dvc repro, or name the project's folder as project="
    )


def _warn_if_stale(path: Path) -> None:
    """The file is still what its last run made, but the reader may take it for the outcome of today's settings."""
    problem = why_out_of_date(path)
    if problem:
        warnings.warn(f"{path} is out of date: {problem}; dvc repro makes it again", stacklevel=4)
