"""Exact results of a player, from the whole game tree instead of from sample games."""

from dataclasses import dataclass, field

import numpy as np

from tictac.agents.mistakes import Mistake
from tictac.agents.policy import Policy
from tictac.game.board import OPEN, TIE, O, X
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
    ways_to_beat: int = field(default=0, compare=False)  # the different games, move by move, that it may lose

    def scalars(self) -> dict[str, float | bool]:
        return {"win": self.win, "draw": self.draw, "loss": self.loss, "beatable": self.beatable}


@dataclass(frozen=True)
class Rating:
    first: SeatRating
    second: SeatRating
    optimal_moves: float | None  # the chance of a minimax-optimal move over all open positions, if all were asked
    mistakes: tuple[Mistake, ...] = field(default=(), compare=False, repr=False)  # the commonest first
    mistake_count: int = field(default=0, compare=False)  # of positions, including any beyond those kept

    def seats(self) -> dict[str, SeatRating]:
        return {"first": self.first, "second": self.second}

    def scalars(self) -> dict[str, object]:
        seats = {name: seat.scalars() for name, seat in self.seats().items()}
        return {**seats, "optimal_moves": self.optimal_moves}


def rate_policy(policy: Policy, minimax: np.ndarray) -> Rating:
    return Rating(rate_seat(policy, X), rate_seat(policy, O), optimal_share(policy, minimax))


def optimal_share(policy: Policy, minimax: np.ndarray) -> float:
    shares = []
    for moves in policy.positions.backwards():
        weights = policy.weights(moves.ids)
        shares.append((weights * optimal_moves(moves, minimax)).sum(axis=1) / weights.sum(axis=1))
    return float(np.concatenate(shares).mean())


def rate_seat(policy: Policy, seat: int) -> SeatRating:
    positions = policy.positions
    reached = reachable(policy, seat)
    chances = np.zeros((len(positions), 3))  # of each result, indexed by its label
    finished = np.flatnonzero(positions.outcomes != OPEN)
    chances[finished, positions.outcomes[finished]] = 1
    until_loss = np.where(positions.outcomes == X + O - seat, np.uint8(0), np.uint8(_NEVER))
    lost_games = (until_loss == 0).astype(np.int64)
    for marks in reversed(range(positions.shape.cells)):
        for moves in positions.moves_from(reached[marks], marks):
            weights, options = policy.against_random(moves, seat), policy.options(moves, seat)
            totals = np.einsum("nc,ncr->nr", weights, chances.take(moves.children, axis=0))
            chances[moves.ids] = totals / weights.sum(axis=1, keepdims=True)
            lost_games[moves.ids] = (lost_games[moves.children] * options).sum(axis=1)
            until_loss[moves.ids] = np.where(options, until_loss[moves.children] + 1, _NEVER).min(axis=1)
    win, draw, loss = chances[0, [seat, TIE, X + O - seat]].tolist()
    beatable = bool(until_loss[0] < _NEVER)
    losing_game = _losing_game(policy, seat, until_loss) if beatable else None
    return SeatRating(win, draw, loss, beatable, losing_game, int(lost_games[0]))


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
