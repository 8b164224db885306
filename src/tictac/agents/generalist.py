"""The player that learned only from other games."""

from dataclasses import dataclass

import numpy as np

from tictac.agents.player import Player, values_by_verdict
from tictac.generalist.model import chances
from tictac.graph.generalist import Generalist


@dataclass(frozen=True, eq=False)
class GeneralistPlayer(Player):
    """Shows its network the board after each legal move, and takes the one that it likes best. Any board will do."""

    network: Generalist
    scale = "Its network's chance that the position after the move is a win for the mover, less that of a loss."
    is_slow = True

    def values(self, boards: np.ndarray) -> np.ndarray:
        return values_by_verdict(boards, lambda after: chances(self.network, self.game, after))
