"""Trying a user's network out: doing once what training will do for minutes, so that a fault shows now."""

import ast
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import Tensor, nn

from tictac.core.code_hash import parse_python
from tictac.core.errors import InputError
from tictac.game.game import Game
from tictac.game.layout import image_size
from tictac.training.optimisers import adamw
from tictac.training.randomness import keeping_random_state, seed_everything
from tictac.vision.model import Model
from tictac.vision.networks.own import build_own, is_own_file
from tictac.vision.networks.user_code import blaming, recording_files

_IMAGES = 5


def rehearse(model: Model) -> Tensor:
    """Returns its logits for some fixed images after two steps, which spoil the model for real use."""
    path, network, size = Path(model.config.architecture), model.network, image_size(model.config.board)
    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
    if not parameters:
        raise InputError(f"{path}: the network has no parameters to train")
    seed_everything(0)
    ink = torch.rand(_IMAGES, 1, *size)
    with blaming(path, f"in a training step on a batch of shape {tuple(ink.shape)}"):
        optimiser = adamw(parameters, 0.001)
        for _ in range(2):
            verdict, cells = network.train()(ink.clone())
            if model.config.reads_cells and cells is None:
                raise InputError(f"{path}: the network names the cells in evaluation, and should in training too")
            loss = nn.functional.cross_entropy(verdict, torch.arange(_IMAGES) % 3)
            optimiser.zero_grad()
            (loss if cells is None else loss + cells.square().mean()).backward()
            optimiser.step()
    with blaming(path, "while its weights were saved"), TemporaryDirectory() as folder:
        model.save(Path(folder, "model"))
    return _checked_verdicts(network.eval(), ink, path)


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


def require_repeatable(file: str, board: Game) -> None:
    with redirect_stderr(StringIO()):
        first, second = (rehearse(build_own(file, board, seed=0)) for _ in range(2))
    if not _alike(first, second):
        raise InputError(
            f"{file}: two runs with one seed differ; draw from torch, random or np.random itself, which are seeded "
            "for you, or give your own generator a seed"
        )


def _alike(these: Tensor, those: Tensor) -> bool:
    """Up to rounding, which depends on the size of a batch."""
    return bool((these - those).abs().max() <= 1e-3 * these.abs().max() + 1e-6)


def files_read_by(file: str, board: Game, project: Path) -> list[str]:
    """The user's files that the network needs, by their paths from `project`. Its faults are left to `check`."""
    if not is_own_file(file):
        return []
    with chdir(project), redirect_stdout(StringIO()), redirect_stderr(StringIO()), keeping_random_state():
        with recording_files(Path()) as files, suppress(InputError):
            rehearse(build_own(file, board, seed=0))
        # Python does not see a library open a file in compiled code, as safetensors and OpenCV do.
        with recording_files(Path()) as spelled:
            for path in (path for code in {file, *files} if code.endswith(".py") for path in _spelled_in(Path(code))):
                with suppress(OSError, ValueError):
                    path.open("rb").close()
    return sorted({file, *files, *spelled})


def _spelled_in(code: Path) -> list[Path]:
    """What the texts in a module might name: a path, a file beside it, or its own name with another ending."""
    tree = parse_python(code.read_bytes()) if code.is_file() else None
    nodes = ast.walk(tree) if tree else ()
    texts = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    paths = [path for text in texts if "." in text for path in (Path(text), code.parent / text)]
    paths += [code.parent / (code.stem + text) for text in texts if text.startswith(".")]
    with suppress(OSError):
        return [path for path in paths if len(str(path)) < 200 and path.is_file()]
    return []
