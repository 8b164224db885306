"""Every architecture by name, for code that must open any model file."""

from pathlib import Path

from tictac.core.code_hash import code_hash
from tictac.core.errors import InputError
from tictac.core.paths import require_readable
from tictac.core.tensor_file import read_arrays, read_header
from tictac.vision.model import Blueprint, Model, set_weights
from tictac.vision.networks import any_backbone, cnn, effnet, own, resnet, thinker
from tictac.vision.randomness import keeping_random_state

ARCHITECTURES = {
    **cnn.ARCHITECTURES,
    **resnet.ARCHITECTURES,
    **effnet.ARCHITECTURES,
    **any_backbone.ARCHITECTURES,
    **thinker.ARCHITECTURES,
}


def load_model(path: Path, project: Path = Path()) -> Model:
    """A model of ours, or a user's. A model file holds no code, so a user's is built by its file in own/."""
    header = read_header(path, "network")
    blueprint = Blueprint(**header["blueprint"])
    if not own.is_own_file(blueprint.architecture):
        return Model.load(path, ARCHITECTURES)
    require_readable(project / blueprint.architecture)
    for file, trained_with in header.get("sources", {}).items():
        if code_hash(project / file) != trained_with:
            raise InputError(f"{path}: {file} has changed since it was trained; train it again, or undo the change")
    with keeping_random_state():
        model = own.build_own(blueprint.architecture, blueprint.board, 0, project, blueprint.options)
    try:
        set_weights(model.network, read_arrays(path, "network")[0])
    except RuntimeError:
        raise InputError(f"{path}: does not fit what {blueprint.architecture} builds now; train it again") from None
    return model
