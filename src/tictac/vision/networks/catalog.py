"""Every architecture by name, for code that must open any model file."""

from pathlib import Path

import torch

from tictac.core.errors import InputError
from tictac.core.tensor_file import read_arrays, read_header
from tictac.vision.model import Blueprint, Model, set_weights
from tictac.vision.networks import any_backbone, cnn, effnet, own, resnet, thinker

ARCHITECTURES = {
    **cnn.ARCHITECTURES,
    **resnet.ARCHITECTURES,
    **effnet.ARCHITECTURES,
    **any_backbone.ARCHITECTURES,
    **thinker.ARCHITECTURES,
}


def load_model(path: Path, project: Path = Path()) -> Model:
    """A model of ours, or a user's. A model file holds no code, so a user's is built by its file in own/."""
    blueprint = Blueprint(**read_header(path, "network")["blueprint"])
    if not own.is_own_file(blueprint.architecture):
        return Model.load(path, ARCHITECTURES)
    with torch.random.fork_rng(devices=[]):
        model = own.build_own(blueprint.architecture, blueprint.board, seed=0, project=project)
    try:
        set_weights(model.network, read_arrays(path, "network")[0])
    except RuntimeError:
        raise InputError(f"{path}: does not fit what {blueprint.architecture} builds now; train it again") from None
    return model
