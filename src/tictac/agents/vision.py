"""The player that sees only pixels."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tictac.agents.player import Player, values_by_verdict
from tictac.core.errors import InputError
from tictac.dataset.glyphs import Glyphs
from tictac.dataset.render import render_plain
from tictac.vision.model import Model, read_config
from tictac.vision.networks import thinker
from tictac.vision.predict import predict


@dataclass(frozen=True, eq=False)
class VisionPlayer(Player):
    """Draws the board after each legal move, and takes the picture that its network likes best."""

    model: Model
    scale = "Its network's chance that the picture after the move is a win for the mover, less that of a loss."

    @classmethod
    def load(cls, path: Path) -> "VisionPlayer":
        is_thinker = read_config(path).architecture in thinker.ARCHITECTURES
        model = Model.load(path, thinker.ARCHITECTURES) if is_thinker else None
        if model is None or not model.extras:
            raise InputError(f"{path}: this network carries no glyphs to play with; the stage train_player makes one")
        return cls(model.config.board, model)

    def chances(self, boards: np.ndarray) -> np.ndarray:
        """The network's chances of a tie, O and X: (n, 3)."""
        images = render_plain(self.game, boards, Glyphs(**self.model.extras))
        return predict(self.model.network, images).probabilities

    def values(self, boards: np.ndarray) -> np.ndarray:
        return values_by_verdict(boards, self.chances)
