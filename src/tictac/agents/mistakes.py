"""Where a player throws away a win or a draw."""

from dataclasses import dataclass

import numpy as np

from tictac.agents.policy import Policy, visits
from tictac.game.board import SYMBOLS, O, X, to_text
from tictac.game.judgement import cells_of
from tictac.game.solver import optimal_moves, worth_to

MOST_KEPT = 5000  # more than 3x3 has open positions
RESULTS = {1: "win", 0: "draw", -1: "loss"}


@dataclass(frozen=True)
class Mistake:
    board: str
    side: str
    moves: tuple[int, ...]  # those that it may make here and should not
    best_moves: tuple[int, ...]
    throws_away: str  # "win" or "draw"
    frequency: float  # the share of its games from that seat, against random play, in which it makes this mistake


def find_mistakes(policy: Policy, minimax: np.ndarray) -> tuple[tuple[Mistake, ...], int]:
    """The commonest mistakes that its own games can reach, and the number of positions in which it makes one."""
    ids, frequencies = [], []
    for seat, players in ((X, (policy, None)), (O, (None, policy))):
        for moves, chances in visits(policy.positions, *players):
            if moves.mover == seat:
                wrong = policy[moves.ids] & ~optimal_moves(moves, minimax)
                ids.append(moves.ids[wrong.any(axis=1)])
                frequencies.append((chances * wrong).sum(axis=1)[wrong.any(axis=1)])
    all_ids, all_frequencies = np.concatenate(ids), np.concatenate(frequencies)
    # Rounded, so that equally common ones stand in the order of the game.
    commonest = np.lexsort((all_ids, -all_frequencies.astype(np.float32)))[:MOST_KEPT]
    frequency_of = dict(zip(all_ids[commonest].tolist(), all_frequencies[commonest].tolist(), strict=True))
    described = _describe(policy, minimax, frequency_of)
    return tuple(described[position] for position in frequency_of), len(all_ids)


def _describe(policy: Policy, minimax: np.ndarray, frequency_of: dict[int, float]) -> dict[int, Mistake]:
    positions, ids, described = policy.positions, np.array(sorted(frequency_of), int), {}
    for marks, layer in enumerate(np.split(ids, np.searchsorted(ids, positions.starts[1:-1]))):
        for moves in positions.moves_from(layer, marks):
            right, worths = optimal_moves(moves, minimax), worth_to(moves.mover, minimax[moves.ids])
            wrong = policy[moves.ids] & ~right
            for row, position in enumerate(moves.ids.tolist()):
                described[position] = Mistake(
                    board=str(to_text(moves.boards[row])),
                    side=SYMBOLS[moves.mover],
                    moves=cells_of(wrong[row]),
                    best_moves=cells_of(right[row]),
                    throws_away=RESULTS[worths[row]],
                    frequency=frequency_of[position],
                )
    return described
