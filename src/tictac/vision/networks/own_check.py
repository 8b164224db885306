"""Trying a user's network out: doing once what training will do for minutes, so that a fault shows now."""

import sys
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from tictac.core.errors import InputError
from tictac.core.own_files import blaming, files_needed, is_own_file
from tictac.game.board import EMPTY
from tictac.game.examples import NO_RESULT
from tictac.game.game import Game
from tictac.game.layout import image_size
from tictac.game.plausible import plausible_positions
from tictac.training.checkpoint import Checkpoint
from tictac.training.optimisers import adamw
from tictac.training.randomness import keeping_random_state, seed_everything
from tictac.vision.batches import Batch
from tictac.vision.model import Model
from tictac.vision.networks.own import build_own

_IMAGES, _RATE = 5, 0.001


def rehearse(model: Model) -> Tensor:
    """Returns its logits for some fixed images after two steps, which spoil the model for real use."""
    path, network = Path(model.config.architecture), model.network
    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
    if not parameters:
        raise InputError(f"{path}: the network has no parameters to train")
    for name in model.own.unused:
        print(
            f"note: {path}: {name} goes unused; training takes only the functions loss(outputs, batch) and "
            "optimizer(parameters, learning_rate)",
            file=sys.stderr,
        )
    seed_everything(0)
    batch = _made_up_batch(model.config.board)
    with blaming(path, "in optimizer(parameters, learning_rate)"):
        optimiser = model.own.make_optimiser(parameters, _RATE) if model.own.optimizer else adamw(parameters, _RATE)
    with blaming(path, f"in a training step on a batch of shape {tuple(batch.ink.shape)}"):
        for _ in range(2):
            optimiser.zero_grad()
            _loss(model, batch, path).backward()
            optimiser.step()
    with blaming(path, "while its optimiser was saved for resuming"), TemporaryDirectory() as folder:
        checkpoint = Checkpoint()
        checkpoint.keep(optimiser)
        checkpoint.save(Path(folder, "checkpoint"))
    with blaming(path, "while its weights were saved"), TemporaryDirectory() as folder:
        model.save(Path(folder, "model"))
    return _checked_verdicts(network.eval(), batch.ink, path)


def _made_up_batch(game: Game) -> Batch:
    """Of the right shapes and ranges. Its images are noise, and its targets mean nothing."""
    rows = torch.arange(_IMAGES)
    boards = torch.as_tensor(plausible_positions(game, _IMAGES, np.random.default_rng(0))).long()
    boards = boards[rows % len(boards)]  # a tiny board has fewer positions
    ink = torch.rand(_IMAGES, 1, *image_size(game))
    move_results = torch.where(boards == EMPTY, torch.randint(3, boards.shape), NO_RESULT)
    return Batch(ink, boards, rows % 3, move_results, rows)


def _loss(model: Model, batch: Batch, path: Path) -> Tensor:
    verdict, cells, as_returned = model.network.train()(batch.ink.clone())
    if model.config.reads_cells and cells is None:
        raise InputError(f"{path}: the network names the cells in evaluation, and should in training too")
    if not model.own.loss:
        loss = nn.functional.cross_entropy(verdict, batch.labels)
        return loss if cells is None else loss + cells.square().mean()
    with blaming(path, "in loss(outputs, batch)"):
        loss = model.own.loss(as_returned, batch)
    if not isinstance(loss, Tensor) or loss.ndim:
        found = f"one of shape {tuple(loss.shape)}" if isinstance(loss, Tensor) else type(loss).__name__
        raise InputError(f"{path}: loss should return a tensor with a single number, such as a mean, not {found}")
    if not loss.requires_grad:
        raise InputError(f"{path}: loss has no gradient; compute it from the outputs, without detach() or item()")
    if not loss.isfinite():
        raise InputError(f"{path}: loss is {loss.item()}, even in the first steps")
    return loss


@torch.no_grad()
def _checked_verdicts(network: nn.Module, ink: Tensor, path: Path) -> Tensor:
    """An image must get one answer, whenever it is asked and whatever else is in its batch."""
    with blaming(path, f"on a batch of shape {tuple(ink.shape)}"):
        together, again = (network(ink.clone()).verdict for _ in range(2))
    # The last batch of an evaluation may hold a single image, which trips up a bare `.squeeze()`.
    with blaming(path, f"on a batch of shape {(1, *ink.shape[1:])}"):
        alone = torch.cat([network(image.clone()).verdict for image in ink.split(1)])
    if not together.isfinite().all():
        raise InputError(f"{path}: the network's logits are not finite, even before training")
    if not _alike(together, again):
        raise InputError(
            f"{path}: in evaluation mode the same images get different answers; "
            "turn dropout and noise off there, as in F.dropout(x, training=self.training)"
        )
    if not _alike(together, alone):
        raise InputError(
            f"{path}: in evaluation mode an image's answer depends on the other images of its batch; "
            "look for a softmax or a mean over dimension 0, or batch norm without running statistics"
        )
    if together.min() >= 0 and _alike(together.sum(1), torch.ones(_IMAGES)):
        print(f"note: {path} seems to end in a softmax; the loss applies its own, so return logits", file=sys.stderr)
    return together


def require_repeatable(file: str, board: Game, args: dict[str, Any] | None = None) -> None:
    with redirect_stderr(StringIO()):
        first, second = (rehearse(build_own(file, board, seed=0, args=args)) for _ in range(2))
    if not _alike(first, second):
        raise InputError(
            f"{file}: two runs with one seed differ; draw from torch, random or np.random itself, which are seeded "
            "for you, or give your own generator a seed"
        )


def _alike(these: Tensor, those: Tensor) -> bool:
    """Up to rounding, which depends on the size of a batch."""
    return bool((these - those).abs().max() <= 1e-3 * these.abs().max() + 1e-6)


def files_read_by(file: str, board: Game, project: Path, args: dict[str, Any] | None = None) -> list[str]:
    """The user's files that the network needs, by their paths from `project`."""
    if not is_own_file(file):
        return []
    with keeping_random_state():
        return files_needed(
            file, lambda: rehearse(build_own(file, board, seed=0, args=args)), project, (args or {}).values()
        )
