"""Exact results of a player, from the whole game tree instead of from sample games."""

from dataclasses import dataclass

import numpy as np

from tictac.agents.player import Player
from tictac.game.board import OPEN, TIE, O, X
from tictac.game.positions import Moves, Positions
from tictac.game.solver import optimal_moves

SEATS = {"first": X, "second": O}
_NEVER = 100  # moves until a loss that cannot be forced


@dataclass(frozen=True)
class SeatRating:
    """Chances against an opponent that moves uniformly at random."""

    win: float
    draw: float
    loss: float
    beatable: bool  # by some opponent, under some tie-break of the player's
    losing_game: tuple[int, ...] | None  # the cells of a shortest game that it loses

    def scalars(self) -> dict[str, float | bool]:
        return {"win": self.win, "draw": self.draw, "loss": self.loss, "beatable": self.beatable}


@dataclass(frozen=True)
class Rating:
    first: SeatRating
    second: SeatRating
    optimal_moves: float  # the chance of a minimax-optimal move, averaged over all open positions

    def seats(self) -> dict[str, SeatRating]:
        return {"first": self.first, "second": self.second}

    def scalars(self) -> dict[str, object]:
        seats = {name: seat.scalars() for name, seat in self.seats().items()}
        return {**seats, "optimal_moves": self.optimal_moves}


class Policy:
    """A player's choices in every open position, as one bit per cell."""

    def __init__(self, positions: Positions) -> None:
        self.positions = positions
        self.bits = np.zeros((len(positions), 2), np.uint8)

    @classmethod
    def of(cls, player: Player, positions: Positions) -> "Policy":
        policy = cls(positions)
        for moves in positions.backwards():
            policy[moves.ids] = player.choices(moves.boards)
        return policy

    def __setitem__(self, ids: np.ndarray, choices: np.ndarray) -> None:
        packed = np.packbits(choices, axis=1)
        self.bits[ids, : packed.shape[1]] = packed

    def __getitem__(self, ids: np.ndarray) -> np.ndarray:
        return np.unpackbits(self.bits[ids], axis=1, count=self.positions.shape.cells).view(bool)

    def options(self, moves: Moves, seat: int) -> np.ndarray:
        """What may be played when the player sits in `seat` and the opponent may do anything."""
        return self[moves.ids] if moves.mover == seat else moves.legal


def rate_policy(policy: Policy, minimax: np.ndarray) -> Rating:
    shares = []
    for moves in policy.positions.backwards():
        chosen = policy[moves.ids]
        shares.append((chosen & optimal_moves(moves, minimax)).sum(axis=1) / chosen.sum(axis=1))
    return Rating(rate_seat(policy, X), rate_seat(policy, O), float(np.concatenate(shares).mean()))


def rate_seat(policy: Policy, seat: int) -> SeatRating:
    positions = policy.positions
    reached = reachable(policy, seat)
    chances = np.zeros((len(positions), 3))  # of each result, indexed by its label
    finished = np.flatnonzero(positions.outcomes != OPEN)
    chances[finished, positions.outcomes[finished]] = 1
    until_loss = np.where(positions.outcomes == X + O - seat, np.uint8(0), np.uint8(_NEVER))
    for marks in reversed(range(positions.shape.cells)):
        for moves in positions.moves_from(reached[marks], marks):
            options = policy.options(moves, seat)
            totals = np.einsum("nc,ncr->nr", options, chances.take(moves.children, axis=0))
            chances[moves.ids] = totals / options.sum(axis=1, keepdims=True)
            until_loss[moves.ids] = np.where(options, until_loss[moves.children] + 1, _NEVER).min(axis=1)
    win, draw, loss = chances[0, [seat, TIE, X + O - seat]].tolist()
    beatable = bool(until_loss[0] < _NEVER)
    return SeatRating(win, draw, loss, beatable, _losing_game(policy, seat, until_loss) if beatable else None)


def reachable(policy: Policy, seat: int) -> list[np.ndarray]:
    """The ids of the positions that can arise, by number of marks."""
    positions = policy.positions
    seen = np.zeros(len(positions), bool)
    layers = [positions.layer(0)]
    for marks in range(positions.shape.cells):
        for moves in positions.moves_from(layers[-1], marks):
            seen[moves.children[policy.options(moves, seat)]] = True
        layer = positions.layer(marks + 1)
        layers.append(layer[seen[layer]])
    return layers


def _losing_game(policy: Policy, seat: int, until_loss: np.ndarray) -> tuple[int, ...]:
    cells, position = [], np.zeros(1, int)
    for marks in range(until_loss[0]):
        (moves,) = policy.positions.moves_from(position, marks)
        cells.append(int(np.where(policy.options(moves, seat), until_loss[moves.children], _NEVER).argmin()))
        position = moves.children[:, cells[-1]]
    return tuple(cells)
