"""The thinker's baseline: the same reader and size, with a judge that knows nothing of lines."""

from dataclasses import replace
from math import isqrt

import numpy as np
from torch import Tensor, nn
from torch.nn.functional import one_hot

from tictac.game.examples import Examples
from tictac.vision.config import ModelConfig
from tictac.vision.networks.parts import Outputs
from tictac.vision.networks.reader import ReadThenJudge
from tictac.vision.networks.thinker import Reasoner
from tictac.vision.predict import predict


def _judge(config: ModelConfig) -> nn.Module:
    budget = sum(parameter.numel() for parameter in Reasoner(config.board, **config.options).parameters())
    inputs = 3 * config.board.cells
    # The width at which two hidden layers use up the budget: w² + (inputs + 5) w = budget.
    width = max(1, (isqrt((inputs + 5) ** 2 + 4 * budget) - inputs - 5) // 2)
    layers = nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 3)
    return nn.Sequential(nn.Flatten(), *layers)


def plain(config: ModelConfig) -> nn.Module:
    return ReadThenJudge(config, _judge(config))


def as_read_by(network: nn.Module, examples: Examples) -> Examples:
    """With one pixel per cell, whose darkness is what the network read there: 0 for empty, 1 for O and 2 for X.

    Being still a picture, it is turned and mirrored in training like any other.
    """
    cells = np.asarray(predict(network, examples.images).boards)
    return replace(examples, images=255 - cells.reshape(-1, examples.game.rows, examples.game.cols))


class PlainJudge(nn.Module):
    """The judge alone, for the pictures of `as_read_by`. Most of a training's time would go into a reader."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.judge = _judge(config)

    def forward(self, ink: Tensor) -> Outputs:
        cells = (255 * ink).round().long().flatten(1)  # (n, cells)
        return Outputs(self.judge(one_hot(cells, 3).float()), None)


ARCHITECTURES = {"plain": plain, "plain_judge": PlainJudge}
