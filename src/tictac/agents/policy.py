"""What a player does in each position, and where that leads."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tictac.agents.player import Player
from tictac.game.board import X
from tictac.game.positions import Moves, Positions


class Policy:
    """A player's choices in every open position, as one bit per cell."""

    def __init__(self, positions: Positions) -> None:
        self.positions = positions
        self.bits = np.zeros((len(positions), 2), np.uint8)
        self._unequal: np.ndarray | None = None  # (positions, cells), once some choices are likelier than others

    @classmethod
    def of(cls, player: Player, positions: Positions) -> "Policy":
        policy = cls(positions)
        for moves in positions.backwards():
            policy[moves.ids] = player.weights(moves.boards)
        return policy

    def __setitem__(self, ids: np.ndarray, weights: np.ndarray) -> None:
        packed = np.packbits(weights > 0, axis=1)
        self.bits[ids, : packed.shape[1]] = packed
        if weights.dtype != bool:
            if self._unequal is None:
                self._unequal = np.zeros((len(self.positions), weights.shape[1]))
            self._unequal[ids] = weights

    def __getitem__(self, ids: np.ndarray) -> np.ndarray:
        return np.unpackbits(self.bits[ids], axis=1, count=self.positions.shape.cells).view(bool)

    def weights(self, ids: np.ndarray) -> np.ndarray:
        """The chance of each move, up to a factor per position: (n, cells)."""
        choices = self[ids]
        if self._unequal is None:
            return choices
        return np.where(self._unequal[ids].any(axis=1, keepdims=True), self._unequal[ids], choices)

    def options(self, moves: Moves, seat: int) -> np.ndarray:
        """What may be played when the player sits in `seat` and the opponent may do anything."""
        return self[moves.ids] if moves.mover == seat else moves.legal

    def against_random(self, moves: Moves, seat: int) -> np.ndarray:
        """The weights of the moves when the player sits in `seat` and the opponent takes any empty cell."""
        return self.weights(moves.ids) if moves.mover == seat else moves.legal


class AskingPolicy(Policy):
    """Asks its player about a position when that first comes up. On 4x4 a player's games reach few of them."""

    def __init__(self, positions: Positions, player: Player) -> None:
        super().__init__(positions)
        self.player = player

    def __getitem__(self, ids: np.ndarray) -> np.ndarray:
        if len(new := np.unique(ids[~self.bits[ids].any(axis=1)])):
            self[new] = self.player.weights(self.positions.boards(new))
        return super().__getitem__(ids)


class SamplingPolicy(AskingPolicy):
    """Asks anew in every game, for a player that picks at random by itself. It can be played, but not rated."""

    def weights(self, ids: np.ndarray) -> np.ndarray:
        return self.player.values(self.positions.boards(ids))


class Visit(NamedTuple):
    moves: Moves
    chances: np.ndarray  # (n, cells): that a game passes through the position and then takes that cell


def visits(positions: Positions, x: Policy | None, o: Policy | None) -> Iterator[Visit]:
    """The open positions that games between two players reach, from the empty board on. None plays at random."""
    reach, reached = np.zeros(len(positions)), np.zeros(len(positions), bool)
    reach[0] = reached[0] = 1
    for marks in range(positions.shape.cells):
        layer = positions.layer(marks)
        for moves in positions.moves_from(layer[reached[layer]], marks):
            policy = x if moves.mover == X else o
            weights = moves.legal if policy is None else policy.weights(moves.ids)
            chances = reach[moves.ids, None] * weights / weights.sum(axis=1, keepdims=True)
            taken = weights > 0
            np.add.at(reach, moves.children[taken], chances[taken])
            reached[moves.children[taken]] = True
            yield Visit(moves, chances)
