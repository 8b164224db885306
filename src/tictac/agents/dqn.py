"""A Q-network as a player, and its file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from tictac.agents.player import Player, as_seen_by
from tictac.core.tensor_file import read_header
from tictac.game.board import board_keys, side_to_move
from tictac.game.game import Game
from tictac.graph.q_network import QNetwork
from tictac.training.weights import read_network, write_network

KIND = "q network"
_BATCH = 1024  # small enough to stay in a CPU's cache


@dataclass(frozen=True, eq=False)
class DqnPlayer(Player):
    """Takes the move that its network values most. It tries no move out."""

    network: QNetwork
    discount: float
    ties_to_lowest = is_slow = True

    @property
    def scale(self) -> str:
        return (
            "The result that its network expects against a good opponent: 1 for a win at once, 0 for a draw, below 0 "
            f"for a loss, and times {self.discount:g} for each further move."
        )

    def values(self, boards: np.ndarray) -> np.ndarray:
        # Rounded, so that the last bits of a float, which vary by machine, do not choose between mirror-image moves.
        return action_values(self.network, as_seen_by(side_to_move(boards), boards)).astype(float).round(3) + 0.0

    def save(self, path: Path) -> None:
        size = {"width": self.network.value.in_features, "rounds": len(self.network.rounds)}
        header: dict[str, Any] = {"board": self.game.as_keys(), "discount": self.discount, **size}
        write_network(path, KIND, self.network, **header)

    @classmethod
    def load(cls, path: Path) -> "DqnPlayer":
        header = read_header(path, KIND)
        game = Game.from_keys(header["board"])
        network, _ = read_network(path, KIND, lambda _: QNetwork(game, header["width"], header["rounds"]))
        return cls(game, network, header["discount"])


@torch.no_grad()
def action_values(network: QNetwork, views: np.ndarray) -> np.ndarray:
    """The network's values (n, cells) for boards as the mover sees them. A board that recurs is shown to it once."""
    _, first, inverse = np.unique(board_keys(views), return_index=True, return_inverse=True)
    distinct = torch.as_tensor(views[first], device=network.on_line.device)
    return torch.cat([network(batch) for batch in distinct.split(_BATCH)]).cpu().numpy()[inverse]
