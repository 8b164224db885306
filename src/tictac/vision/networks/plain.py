"""The thinker's baseline: the same reader and size, with a judge that knows nothing of lines."""

from math import isqrt

from torch import nn

from tictac.vision.config import ModelConfig
from tictac.vision.networks.reader import ReadThenJudge
from tictac.vision.networks.thinker import Reasoner


def plain(config: ModelConfig) -> nn.Module:
    budget = sum(parameter.numel() for parameter in Reasoner(config.board, **config.options).parameters())
    inputs = 3 * config.board.cells
    # The width at which two hidden layers use up the budget: w² + (inputs + 5) w = budget.
    width = max(1, (isqrt((inputs + 5) ** 2 + 4 * budget) - inputs - 5) // 2)
    layers = nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 3)
    return ReadThenJudge(config, nn.Sequential(nn.Flatten(), *layers))


ARCHITECTURES = {"plain": plain}
