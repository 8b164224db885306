"""The most that any player can achieve against random play. Learners are only graded by this."""

from dataclasses import dataclass

import numpy as np

from tictac.agents.player import Player
from tictac.examiner.walk import SEATS, walk_against_any
from tictac.game.game import Game
from tictac.solver.interface import DRAW, LOSS, WIN, result_for
from tictac.solver.tables import open_boards, solved

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class _Limit(Player):
    moves: np.ndarray  # for each of the game's positions, a bit per cell

    def values(self, boards: np.ndarray) -> np.ndarray:
        return np.unpackbits(self.moves[solved(self.game)[0].ids(boards)], axis=1, count=self.game.cells).astype(float)


def most_wins(game: Game, safe: bool, fewest_losses: bool = True) -> Player:
    """Makes every move that wins most often against random play; of those, only the ones with the `fewest_losses`.

    If `safe`, it chooses only among moves that cannot be made to lose, wherever there are any.
    """
    positions, labels = solved(game)
    chosen = np.zeros((len(positions), (game.cells + 7) // 8), np.uint8)
    for seat in SEATS.values():
        results = result_for(seat, positions.outcomes)
        wins, losses = (results == WIN).astype(float), (results == LOSS).astype(float)
        for moves in positions.backwards():
            options = moves.legal
            if moves.mover == seat:
                if safe:
                    options = _best(options, result_for(seat, labels[moves.children]).clip(max=DRAW))
                options = _best(options, wins[moves.children])
                if fewest_losses:
                    options = _best(options, -losses[moves.children])
                chosen[moves.ids] = np.packbits(options, axis=1)
            for chances in (wins, losses):
                chances[moves.ids] = (chances[moves.children] * options).sum(axis=1) / options.sum(axis=1)
    return _Limit(game, chosen)


def keeps_to(player: Player, allowed: Player, everywhere: bool) -> bool:
    """Whether `allowed` might make each of its moves too: in every position, or in those that its games can reach."""
    own_turns = (
        step.going_on.boards for seat in SEATS.values() for step in walk_against_any(player, seat) if step.mover == seat
    )
    batches = open_boards(player.game) if everywhere else own_turns
    return not any((player.choices(boards) & ~allowed.choices(boards)).any() for boards in batches)


def _best(options: np.ndarray, scores: np.ndarray) -> np.ndarray:
    scores = np.where(options, scores, -np.inf)
    return scores >= scores.max(axis=1, keepdims=True) - _ROUNDING
