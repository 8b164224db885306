"""A player's whole examination, and exact matches between two."""

from dataclasses import replace

import numpy as np

from tictac.agents.mistakes import find_mistakes
from tictac.agents.player import Player
from tictac.agents.policy import AskingPolicy, Policy, visits
from tictac.agents.rating import Rating, optimal_share, rate_seat
from tictac.game.board import CLASSIC, OPEN, TIE, O, X
from tictac.game.positions import Positions
from tictac.game.solver import solved


def policy_of(player: Player) -> AskingPolicy:
    return AskingPolicy(solved(player.shape)[0], player)


def rate_player(player: Player, positions: Positions, minimax: np.ndarray) -> Rating:
    """The figures alone, without the mistakes."""
    policy = AskingPolicy(positions, player)
    return with_optimal_moves(Rating(rate_seat(policy, X), rate_seat(policy, O), None), policy, minimax)


def examine(policy: Policy, minimax: np.ndarray) -> Rating:
    """All that can be told from the positions which its own games reach. That leaves out `optimal_moves`."""
    first, second = rate_seat(policy, X), rate_seat(policy, O)
    return Rating(first, second, None, *find_mistakes(policy, minimax))


def with_optimal_moves(rating: Rating, policy: AskingPolicy, minimax: np.ndarray) -> Rating:
    """This takes an answer in every position, so beyond 3x3 a slow player is spared it."""
    if policy.player.is_slow and policy.positions.shape.cells > CLASSIC.cells:
        return rating
    return replace(rating, optimal_moves=optimal_share(policy, minimax))


def match(x: Policy, o: Policy) -> tuple[float, float, float]:
    """The chances that X wins, of a draw, and that O wins."""
    totals = np.zeros(OPEN + 1)  # indexed by outcome
    for moves, chances in visits(x.positions, x, o):
        totals += np.bincount(x.positions.outcomes[moves.children].ravel(), chances.ravel(), len(totals))
    return float(totals[X]), float(totals[TIE]), float(totals[O])


def seat_metrics(rating: Rating) -> dict[str, object]:
    """Each seat's scalars, and the ways to beat it there."""
    return {name: {**seat.scalars(), "ways_to_beat": seat.ways_to_beat} for name, seat in rating.seats().items()}
