"""Users' networks: a file in own/ whose `build(image_shape)` returns an ordinary `nn.Module`."""

from contextlib import chdir
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, Self

import torch
from pydantic import field_validator, model_validator
from torch import Tensor, nn

from tictac.core.errors import InputError
from tictac.core.paths import require_readable
from tictac.core.settings import Amount
from tictac.game.game import Game
from tictac.game.layout import image_size
from tictac.training.randomness import seed_everything
from tictac.vision.config import TIMM, ModelConfig
from tictac.vision.model import Model
from tictac.vision.networks import any_backbone
from tictac.vision.networks.parts import Outputs, with_input_of
from tictac.vision.networks.user_code import blaming, import_afresh, recording_files
from tictac.vision.recipe import FineTuning

FOLDER = "own"
# Users' results rest on these, so they never change.
_DEFAULTS: dict[str, Any] = {
    "architecture": "own",  # or timm/NAME, in the place of a file
    "epochs": 10,
    "learning_rate": 0.003,
    "head_learning_rate": 0.001,
    "schedule": "one_cycle",
    "decay_epochs": 2,
    "weight_decay": 0.05,
    "muon_decay": 1,
    "batch": 64,
    "clip": 1,
    "best_by": "accuracy",
    "augment": True,
    "precision": "full",
    "adam_beta2": 0.999,
    "stop_rule": "no_new_best",
    "quirks": [],
    # All else is off.
    **dict.fromkeys(("weights", "head_patience", "steps_per_epoch", "patience", "stop_at", "late"), None),
    **dict.fromkeys(("decay_at", "muon_rate", "freeze_after", "dropout"), None),
    **dict.fromkeys(("head_epochs", "focus", "skip_blocks"), 0),
    **dict.fromkeys(("soft_start", "softmax_twice", "batch_norm"), False),
}


def is_own_file(name: str) -> bool:
    path = PurePosixPath(name)
    return path.suffix == ".py" and path.parts[:1] == (FOLDER,) and ".." not in path.parts


class OwnRecipe(FineTuning):
    """A recipe in which every key may be left out."""

    file: str | None = None
    cell_loss: Amount = 3.0  # but 0 for a network that does not name the cells; see `suited_to`

    @model_validator(mode="before")
    @classmethod
    def _with_the_defaults(cls, keys: Any) -> Any:
        if isinstance(keys, str):
            keys = {"file": keys}
        return _DEFAULTS | keys if isinstance(keys, dict) else keys

    @model_validator(mode="after")
    def _names_one_network(self) -> Self:
        if not (self.architecture == "own" if self.file else self.architecture.startswith(TIMM)):
            raise InputError(f"should have either a file, such as {FOLDER}/mine.py, or architecture: {TIMM}NAME")
        return self

    @field_validator("file")
    @classmethod
    def _in_the_folder(cls, file: str | None) -> str:
        file = (file or "").replace("\\", "/")
        if not is_own_file(file):
            raise InputError(f"should be a .py file in {FOLDER}/, such as {FOLDER}/mine.py")
        return PurePosixPath(file).as_posix()

    def trains_head_first(self) -> bool:
        """The file may have loaded pretrained weights by itself."""
        return self.head_epochs > 0 and (self.file is not None or self.weights is not None)

    def build(self, board: Game, seed: int) -> Model:
        if self.file:
            return build_own(self.file, board, seed, options=self.options())
        return Model.build(self.config(board), any_backbone.ARCHITECTURES, seed)

    def suited_to(self, model: Model, key: str) -> "OwnRecipe":
        """Without the loss on the cells, if the network has no output for it. `key` names the section in messages."""
        if model.config.reads_cells:
            return self
        if "cell_loss" in self.model_fields_set and self.cell_loss:
            raise InputError(
                f"{key}.cell_loss = {self.cell_loss:g}: {self.file} gives no logits for the cells; "
                "return (verdict, cells) from forward, or leave this key out"
            )
        return self.model_copy(update={"cell_loss": 0.0})


OwnRecipes = dict[str, OwnRecipe]  # the section `own`


def build_own(
    file: str, board: Game, seed: int, project: Path = Path(), options: dict[str, int] | None = None
) -> Model:
    """The network of `file`, with fresh weights. Its configuration names the file as the architecture.

    Its weights keep torch's usual layout: channels last would break the `.view` that many networks flatten with.
    """
    require_readable(project / file)
    with chdir(project), recording_files(Path()):  # which notes its modules, so that they are imported anew next time
        network = _run_build(Path(file), board, seed)
        with blaming(Path(file), f"on a batch of shape {(2, 1, *image_size(board))}"), torch.no_grad():
            # This first call also gives any lazy layer its weights.
            reads_cells = network.eval()(torch.zeros(2, 1, *image_size(board))).cells is not None
    config = ModelConfig(architecture=file, board=board, reads_cells=reads_cells, options=options or {})
    return Model(config, with_input_of(config, network))


def _run_build(path: Path, board: Game, seed: int) -> nn.Module:
    image_shape = (1, *image_size(board))
    seed_everything(seed)  # for a network that is built at the top of its file
    with blaming(path, "while it was imported"):
        module = import_afresh(path)
    if not callable(getattr(module, "build", None)):
        raise InputError(f"{path}: should define build(image_shape), as {FOLDER}/example.py does")
    seed_everything(seed)  # again, since a library may draw numbers when it is first imported
    with blaming(path, f"in build({image_shape})"):
        network = module.build(image_shape)
    if not isinstance(network, nn.Module):
        raise InputError(f"{path}: build should return an nn.Module, not {type(network).__name__}")
    # Through the class, since a TorchScript module hides this method. Python still runs the hook around its call.
    nn.Module.register_forward_hook(network, partial(_as_outputs, board, path))
    return network


def _as_outputs(board: Game, path: Path, _: nn.Module, inputs: tuple[Tensor], answer: object) -> Outputs:
    images = inputs[0].shape[0]  # `len` would fix the size of the batch in an export
    verdict, cells = answer if isinstance(answer, tuple | list) and len(answer) == 2 else (answer, None)
    if not isinstance(verdict, Tensor) or verdict.shape != (images, 3):
        raise InputError(
            f"{path}: for {images} images the network should give logits of shape ({images}, 3), "
            f"for tie, O and X, not {_describe(verdict)}"
        )
    if cells is not None and (not isinstance(cells, Tensor) or cells.shape != (images, board.cells, 3)):
        raise InputError(
            f"{path}: for {images} images the network's second output should have shape ({images}, {board.cells}, 3), "
            f"for empty, O and X in each cell, not {_describe(cells)}"
        )
    return Outputs(verdict, cells)


def _describe(value: object) -> str:
    return str(tuple(value.shape)) if isinstance(value, Tensor) else f"a {type(value).__name__}"
