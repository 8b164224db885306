"""The most that any player can achieve against random play. Learners are only graded by this."""

import numpy as np

from tictac.agents.player import Player
from tictac.agents.policy import Policy
from tictac.agents.rating import SEATS
from tictac.game.positions import Positions
from tictac.game.solver import optimal_moves, worth_to

_ROUNDING = 1e-12


def most_wins(positions: Positions, minimax: np.ndarray, safe: bool, fewest_losses: bool = True) -> Policy:
    """Every move that wins most often against random play; of those, only the ones with the `fewest_losses`.

    If `safe`, it chooses only among moves that cannot be made to lose, wherever there are any.
    """
    policy = Policy(positions)
    for seat in SEATS.values():
        worth = worth_to(seat, positions.outcomes)
        wins, losses = (worth == 1).astype(float), (worth == -1).astype(float)
        for moves in positions.backwards():
            options = moves.legal
            if moves.mover == seat:
                if safe:
                    options = _best(options, worth_to(seat, minimax[moves.children]).clip(max=0))
                options = _best(options, wins[moves.children])
                if fewest_losses:
                    options = _best(options, -losses[moves.children])
                policy[moves.ids] = options
            for chances in (wins, losses):
                chances[moves.ids] = (chances[moves.children] * options).sum(axis=1) / options.sum(axis=1)
    return policy


def perfect_play(positions: Positions, minimax: np.ndarray) -> Policy:
    policy = Policy(positions)
    for moves in positions.backwards():
        policy[moves.ids] = optimal_moves(moves, minimax)
    return policy


def keeps_to(player: Player, allowed: Policy, everywhere: bool) -> bool:
    """Whether all its choices are allowed: in every position, or in those that its games can reach."""
    positions = allowed.positions
    for seat in SEATS.values():
        ids = positions.layer(0)
        for marks in range(positions.shape.cells):
            following = [np.zeros(0, int)]
            for moves in positions.moves_from(positions.layer(marks) if everywhere else ids, marks):
                options = moves.legal
                if moves.mover == seat:
                    options = player.choices(moves.boards)
                    if (options & ~allowed[moves.ids]).any():
                        return False
                if not everywhere:
                    following.append(moves.children[options])
            ids = np.unique(np.concatenate(following))
    return True


def _best(options: np.ndarray, scores: np.ndarray) -> np.ndarray:
    scores = np.where(options, scores, -np.inf)
    return scores >= scores.max(axis=1, keepdims=True) - _ROUNDING
