"""The TD page's table: wins per block of games, for several step sizes."""

from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from tictac.core.errors import InputError
from tictac.core.seeds import derive_seed
from tictac.core.settings import MAX_SEEDS, Settings
from tictac.game.positions import Positions
from tictac.learners.td import TdLearner, TdRules

MAX_COUNTS = 5 * 10**8  # 4 GB of them
Step = Annotated[float, Field(gt=0, le=1)]


def _as_range(alpha: object) -> object:
    if not isinstance(alpha, list):
        return [alpha, alpha]
    if len(alpha) != 2:
        raise InputError("should be a number, or a start and an end")
    return alpha


Alpha = Annotated[tuple[Step, Step], BeforeValidator(_as_range)]


class SweepSettings(Settings):
    games: int = Field(ge=1, le=10**7)
    block: int = Field(ge=1)
    seeds: int = Field(ge=1, le=MAX_SEEDS)
    alphas: list[Alpha] = Field(min_length=1)
    settings: dict[str, TdRules] = Field(min_length=1)

    @model_validator(mode="after")
    def _whole_blocks(self) -> Self:
        if self.games % self.block:
            raise InputError("games should be a multiple of block")
        counts = len(self.settings) * len(self.alphas) * self.seeds * (self.games // self.block)
        if counts > MAX_COUNTS:
            raise InputError(f"settings x alphas x seeds x blocks is {counts:,}, and should be at most {MAX_COUNTS:,}")
        return self


def alpha_name(alpha: tuple[float, float]) -> str:
    return f"{alpha[0]:g}" if alpha[0] == alpha[1] else f"{alpha[0]:g} to {alpha[1]:g}"


def sweep(positions: Positions, rules: TdRules, settings: SweepSettings, seed: int) -> np.ndarray:
    """Wins in each block: (alphas, seeds, blocks)."""

    def run(alpha: tuple[float, float], repeat: int) -> np.ndarray:
        learner = TdLearner(positions, rules, derive_seed(seed, alpha_name(alpha), repeat))
        won = learner.train(np.linspace(*alpha, settings.games, endpoint=False))
        return won.reshape(-1, settings.block).sum(axis=1)

    return np.array([[run(alpha, repeat) for repeat in range(settings.seeds)] for alpha in settings.alphas])
