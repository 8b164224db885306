"""How much of its ImageNet weights a network keeps: after the soft start, if its recipe has one, and after training.

Run it after `dvc repro train_resnet train_effnet`.
"""

import torch
from torch import Tensor, nn

from benchmarks.default_data import EXAMPLES
from benchmarks.record import Row, record
from stages import files, params
from stages.support.training import build
from tictac.vision.model import Model
from tictac.vision.networks.catalog import ARCHITECTURES
from tictac.vision.networks.parts import hints_of, to_ink
from tictac.vision.pretrained import load_pretrained
from tictac.vision.recipe import FineTuning

INK = to_ink(torch.as_tensor(EXAMPLES.images[::64]))


def filters_of(network: nn.Module) -> list[Tensor]:
    """For each convolution, (filters, weights of one)."""
    return [layer.weight.flatten(1) for layer in network.modules() if isinstance(layer, nn.Conv2d)]


def share_in_use(network: nn.Module) -> float:
    """Of the convolutions' weights, those in layers that the verdict depends on. Any other gets no gradient."""
    weights = [layer.weight for layer in network.modules() if isinstance(layer, nn.Conv2d)]
    gradients = torch.autograd.grad(network.train()(INK).verdict.square().sum(), weights)
    return sum(each.numel() for each in gradients if each.any()) / sum(each.numel() for each in weights)


def likeness(network: nn.Module, published: nn.Module) -> dict[str, float]:
    """A filter's cosine to the published one is 1 if only its length differs, and about 0 for a random filter."""
    pairs = zip(filters_of(network), filters_of(published), strict=True)
    cosines = torch.cat([torch.cosine_similarity(ours, theirs) for ours, theirs in pairs])
    return {"median_cosine": cosines.median().item(), "share_in_use": share_in_use(network)}


def measure(section: str) -> list[Row]:
    recipe = params.read(section, FineTuning)
    published, started = (build(section, recipe, ARCHITECTURES, EXAMPLES.game) for _ in range(2))
    for model in (published, started):
        load_pretrained(model, str(recipe.weights), f"{section}.weights")
    soften = hints_of(started.network).soft_start
    if recipe.soft_start and soften:
        soften(started.network)
    moments = {"start": started, "trained": Model.load(files.model_path(section), ARCHITECTURES)}
    return [
        {"architecture": recipe.architecture, "moment": moment, **likeness(model.network, published.network)}
        for moment, model in moments.items()
    ]


if __name__ == "__main__":
    record("soft_start", [row for section in ("resnet", "effnet") for row in measure(section)])
