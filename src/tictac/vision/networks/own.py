"""Users' networks: a file in own/ whose `build(image_shape)` returns an ordinary `nn.Module`."""

from contextlib import chdir
from copy import deepcopy
from functools import partial
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any, Self

import torch
from pydantic import JsonValue, field_validator, model_validator
from torch import Tensor, nn

from tictac.core.errors import InputError
from tictac.core.own_files import FOLDER, blaming, import_afresh, is_own_file, recording_files
from tictac.core.paths import require_readable
from tictac.core.settings import Amount
from tictac.game.game import Game
from tictac.game.layout import image_size
from tictac.training.randomness import seed_everything
from tictac.vision.config import TIMM, ModelConfig
from tictac.vision.model import Model
from tictac.vision.networks import any_backbone
from tictac.vision.networks.parts import Outputs, with_input_of
from tictac.vision.own_training import OwnTraining
from tictac.vision.recipe import FineTuning

# Users' results rest on these, so they never change.
_DEFAULTS: dict[str, Any] = {
    "architecture": "own",  # or timm/NAME, in the place of a file
    "epochs": 10,
    "learning_rate": 0.003,
    "head_learning_rate": 0.001,
    "schedule": "one_cycle",
    "decay_epochs": 2,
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


# The keys whose job a function in the user's file takes over, each with the value that leaves it without effect.
_REPLACED_BY: dict[str, dict[str, Any]] = {
    "loss": {"cell_loss": 0.0, "softmax_twice": False},
    "optimizer": {"weight_decay": 0.0, "muon_rate": None, "muon_decay": 1.0, "adam_beta2": 0.999},
}


class OwnRecipe(FineTuning):
    """A recipe in which every key may be left out."""

    file: str | None = None
    args: dict[str, JsonValue] = {}  # for its `build`
    cell_loss: Amount = 3.0  # but 0 for a network that does not name the cells; see `suited_to`
    weight_decay: Amount = 0.05  # but 0 beside an optimiser of the user's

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
        if self.args and not self.file:
            raise InputError("args are for the build function of a file")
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
            return build_own(self.file, board, seed, options=self.options(), args=self.args)
        return Model.build(self.config(board), any_backbone.ARCHITECTURES, seed)

    def suited_to(self, model: Model, key: str) -> "OwnRecipe":
        """Without the parts that the network has no output for, or that its file replaces.

        `key` names the section in messages. A key that asks for such a part is refused.
        """
        idle: dict[str, Any] = {}
        for function, keys in _REPLACED_BY.items():
            if getattr(model.own, function):
                idle |= self._switched_off(keys, key, f"{self.file} defines {function}, which takes its place; ")
        if not model.config.reads_cells:
            reason = f"{self.file} gives no logits for the cells; return (verdict, cells) from forward, or "
            idle |= self._switched_off({"cell_loss": 0.0}, key, reason)
        return self.model_copy(update=idle)

    def _switched_off(self, values: dict[str, Any], section: str, reason: str) -> dict[str, Any]:
        for key, value in values.items():
            if key in self.model_fields_set and getattr(self, key) != value:
                raise InputError(f"{section}.{key} = {getattr(self, key):g}: {reason}leave this key out")
        return values


OwnRecipes = dict[str, OwnRecipe]  # the section `own`


def build_own(
    file: str,
    board: Game,
    seed: int,
    project: Path = Path(),
    options: dict[str, int] | None = None,
    args: dict[str, Any] | None = None,
) -> Model:
    """The network of `file`, with fresh weights. Its configuration names the file as the architecture.

    Its weights keep torch's usual layout: channels last would break the `.view` that many networks flatten with.
    """
    require_readable(project / file)
    path, image_shape, args = Path(file), (1, *image_size(board)), args or {}
    with chdir(project), recording_files(Path()):  # which notes its modules, so that they are imported anew next time
        seed_everything(seed)  # for a network that is built at the top of its file
        with blaming(path, "while it was imported"):
            module = import_afresh(path)
        seed_everything(seed)  # again, since a library may draw numbers when it is first imported
        network, own = _run_build(module, path, image_shape, args), OwnTraining.of(module, path)
        # Through the class, since a TorchScript module hides this method. Python still runs the hook around its call.
        nn.Module.register_forward_hook(network, partial(_as_outputs, board, path, own.loss is not None))
        with blaming(path, f"on a batch of shape {(2, *image_shape)}"), torch.no_grad():
            # This first call also gives any lazy layer its weights.
            reads_cells = network.eval()(torch.zeros(2, *image_shape)).cells is not None
    config = ModelConfig(architecture=file, board=board, reads_cells=reads_cells, options=options or {}, args=args)
    return Model(config, with_input_of(config, network), own=own)


def _run_build(module: ModuleType, path: Path, image_shape: tuple[int, ...], args: dict[str, Any]) -> nn.Module:
    if not callable(getattr(module, "build", None)):
        raise InputError(f"{path}: should define build(image_shape), as {FOLDER}/example.py does")
    call = ", ".join([str(image_shape), *(f"{name}={value!r}" for name, value in args.items())])
    with blaming(path, f"in build({call})"):
        network = module.build(image_shape, **deepcopy(args))  # it may change a list that it is given
    if not isinstance(network, nn.Module):
        raise InputError(f"{path}: build should return an nn.Module, not {type(network).__name__}")
    return network


def _as_outputs(
    board: Game, path: Path, has_own_loss: bool, _: nn.Module, inputs: tuple[Tensor], answer: object
) -> Outputs:
    images = inputs[0].shape[0]  # `len` would fix the size of the batch in an export
    verdict, cells = answer, None
    if has_own_loss and isinstance(answer, dict):
        verdict = answer.get("verdict", answer)
    elif has_own_loss and isinstance(answer, tuple | list) and answer:
        verdict = answer[0]  # only that loss knows what the others mean
    elif isinstance(answer, tuple | list) and len(answer) == 2:
        verdict, cells = answer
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
    return Outputs(verdict, cells, answer if has_own_loss else None)


def _describe(value: object) -> str:
    return str(tuple(value.shape)) if isinstance(value, Tensor) else f"a {type(value).__name__}"
