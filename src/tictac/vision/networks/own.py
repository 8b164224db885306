"""Users' networks: a file in own/ whose `build(image_shape)` returns an ordinary `nn.Module`."""

import importlib.util
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Literal

import torch
from pydantic import Field, field_validator
from torch import Tensor, nn

from tictac.core.errors import InputError
from tictac.core.paths import require_readable
from tictac.core.settings import LARGEST, Amount
from tictac.game.board import Shape
from tictac.game.layout import image_size
from tictac.vision.device import Precision
from tictac.vision.model import Blueprint, Hints, Model, Output, weights_of
from tictac.vision.recipe import BestBy, FineTuning, Quirk

FOLDER = "own"
_CELL_LOSS = 3.0


def is_own_file(name: str) -> bool:
    path = PurePosixPath(name)
    return path.suffix == ".py" and path.parts[0] == FOLDER and ".." not in path.parts


class OwnRecipe(FineTuning):
    """A recipe with a default for every key. Users' results rest on these, so they never change."""

    file: str
    architecture: Literal["own"] = "own"
    weights: str | None = Field(None, min_length=1)
    head_epochs: int = Field(0, ge=0)
    head_learning_rate: float = Field(0.001, gt=0, le=LARGEST)
    head_patience: int | None = Field(None, ge=1)
    steps_per_epoch: int | None = Field(None, ge=1, le=10**7)
    quirks: list[Quirk] = []
    epochs: int = Field(10, ge=1)
    learning_rate: float = Field(0.003, gt=0, le=LARGEST)
    schedule: Literal["one_cycle", "constant"] = "one_cycle"
    weight_decay: Amount = 0.05
    batch: int = Field(64, ge=2)
    clip: float | None = Field(1, gt=0)
    patience: int | None = Field(None, ge=1)
    best_by: BestBy = "accuracy"
    augment: bool = True
    cell_loss: Amount = _CELL_LOSS  # but 0 for a network that does not name the cells; see `suited_to`
    precision: Precision = "full"

    @field_validator("file")
    @classmethod
    def _in_the_folder(cls, file: str) -> str:
        if not is_own_file(file):
            raise ValueError(f"should be a .py file in {FOLDER}/, such as {FOLDER}/mine.py")
        return PurePosixPath(file).as_posix()

    def suited_to(self, model: Model, key: str) -> "OwnRecipe":
        """Without the loss on the cells, if the network has no output for it. `key` names the section in messages."""
        if model.blueprint.reads_cells:
            return self
        if "cell_loss" in self.model_fields_set and self.cell_loss:
            raise InputError(
                f"{key}.cell_loss = {self.cell_loss:g}: {self.file} gives no logits for the cells; "
                "return (verdict, cells) from forward, or leave this key out"
            )
        return self.model_copy(update={"cell_loss": 0.0})


def build_own(file: str, board: Shape, seed: int, project: Path = Path()) -> Model:
    """The network of `file`, with fresh weights. Its blueprint names the file as the architecture.

    Its weights keep torch's usual layout: channels last would break the `.view` that many networks flatten with.
    """
    path, image_shape = project / file, (1, *image_size(board))
    require_readable(path)
    with _blaming(path, "while it was imported"):
        module = _import(path)
    if not callable(getattr(module, "build", None)):
        raise InputError(f"{path}: should define build(image_shape), as {FOLDER}/example.py does")
    torch.default_generator.manual_seed(seed)
    with _blaming(path, f"in build({image_shape})"):
        network = module.build(image_shape)  # type: ignore[attr-defined]
    if not isinstance(network, nn.Module):
        raise InputError(f"{path}: build should return an nn.Module, not {type(network).__name__}")
    with _blaming(path, f"on a batch of shape {(2, *image_shape)}"), torch.no_grad():
        network.register_forward_hook(lambda _, inputs, answer: _as_output(answer, len(inputs[0]), board, path))
        # This first call also gives any lazy layer its weights.
        reads_cells = network.eval()(torch.zeros(2, *image_shape)).cells is not None
    network.hints = Hints(steps_are_alike=False)  # type: ignore[assignment]
    return Model(Blueprint(architecture=file, board=board, reads_cells=reads_cells, options={}), network)


def rehearse(model: Model) -> None:
    """Do once what training will do for minutes, so that a fault shows now. It spoils the model for real use."""
    path, network, size = Path(model.blueprint.architecture), model.network, image_size(model.blueprint.board)
    if not any(parameter.requires_grad for parameter in network.parameters()):
        raise InputError(f"{path}: the network has no parameters to train")
    with _blaming(path, f"in a training step on a batch of shape {(5, 1, *size)}"):
        output = network.train()(torch.rand(5, 1, *size))
        if model.blueprint.reads_cells and output.cells is None:
            raise InputError(f"{path}: the network names the cells in evaluation, and should in training too")
        torch.stack([logits.sum() for logits in output if logits is not None]).sum().backward()
    # The last batch of an evaluation may hold a single image, which trips up a bare `.squeeze()`.
    with _blaming(path, f"on a batch of shape {(1, 1, *size)}"), torch.no_grad():
        verdict = network.eval()(torch.rand(1, 1, *size)).verdict
    with _blaming(path, "while its weights were saved"):
        weights_of(network)
    if not verdict.isfinite().all():
        raise InputError(f"{path}: the network's logits are not finite, even before training")
    if verdict.min() >= 0 and abs(verdict.sum() - 1) < 1e-5:
        print(f"note: {path} seems to end in a softmax; the loss applies its own, so return logits", file=sys.stderr)


def _import(path: Path) -> object:
    spec = importlib.util.spec_from_file_location(f"_own_{path.stem}", path)
    assert spec and spec.loader  # as for any name that ends in .py
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # So that it can import its neighbours. Last, so that a file called timm.py does not hide the library.
    if (folder := str(path.parent.resolve())) not in sys.path:
        sys.path.append(folder)
    spec.loader.exec_module(module)
    return module


def _as_output(answer: object, images: int, board: Shape, path: Path) -> Output:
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
    return Output(verdict, cells)


def _describe(value: object) -> str:
    return str(tuple(value.shape)) if isinstance(value, Tensor) else f"a {type(value).__name__}"


@contextmanager
def _blaming(path: Path, when: str) -> Iterator[None]:
    """Turn whatever the user's code raises into one line, with the last place in their folder that it passed."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno))
        theirs = [(Path(name), line) for name, line in places if Path(name).resolve().parent == path.parent.resolve()]
        where = f"{path.with_name(theirs[-1][0].name)}, line {theirs[-1][1]}" if theirs else path
        message = error.msg if isinstance(error, SyntaxError) else " ".join(str(error).split())
        raise InputError(f"{where}: {type(error).__name__} {when}: {message}") from error
