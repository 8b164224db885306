"""Every architecture by name, for code that must open any model file."""

from functools import partial
from pathlib import Path

from tictac.core.code_hash import code_hash
from tictac.core.errors import InputError
from tictac.core.own_files import is_own_file
from tictac.core.paths import require_readable
from tictac.core.tensor_file import read_header
from tictac.training.weights import read_network
from tictac.vision.model import Model, read_config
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
    config = read_config(path)
    if not is_own_file(config.architecture):
        return Model.load(path, ARCHITECTURES)
    require_readable(project / config.architecture)
    for file, trained_with in read_header(path, "network").get("sources", {}).items():
        if code_hash(project / file) != trained_with:
            raise InputError(f"{path}: {file} has changed since it was trained; train it again, or undo the change")
    build = partial(own.build_own, config.architecture, config.board, 0, project, config.options, config.args)
    return Model(config, *read_network(path, "network", lambda _: build().network))
