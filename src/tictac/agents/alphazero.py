"""The network that self-play trained as a player, with its search or alone."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tictac.agents.player import Evaluation, Player
from tictac.agents.tree_search import LastTree, ProvedMoves, Searched, search, waves
from tictac.game.board import EMPTY
from tictac.game.game import Game
from tictac.graph.cpu_network import ValuesMoves

KIND = "alphazero"
SIMULATIONS = 400
_CELLS_AT_ONCE = 1 << 22  # in all the nodes of a batch of searches
_CELLS_IN_TIME = 1 << 24  # in all the nodes of a search that goes by the clock, which bounds its memory


class Discounts(NamedTuple):
    """Per move. Exact play on a small board needs a low one, and the long games of a large board a high one."""

    discount: float
    large_above: int  # cells
    large_discount: float

    def on(self, game: Game) -> float:
        return self.large_discount if game.cells > self.large_above else self.discount


@dataclass(frozen=True, eq=False)
class AlphaZeroPlayer(Player):
    """Without `simulations` it takes the move that its network values most, and tries no move out."""

    network: ValuesMoves
    discounts: Discounts
    simulations: int = 0
    temperature: float = 0  # above 0 it draws its move, from the softmax of its values divided by this
    seconds: float | None = None  # for a board. With them, `simulations` is only the most that it makes
    last_tree: LastTree | None = None  # only against the clock, since a move then depends on those before it
    new_threat_search: Callable[[Game], ProvedMoves] | None = None  # a learner has none, and so knows no solver
    ties_to_lowest = is_slow = True

    @property
    def scale(self) -> str:
        source = "its network"
        if self.simulations:
            length = f"{self.seconds:g} seconds" if self.seconds else f"{sum(waves(self.simulations))} simulations"
            source = f"its search of {length}"
            if self.new_threat_search:
                source += ", which follows exact sequences of threats,"
        return (
            f"The result that {source} expects against a good opponent: 1 for a win at once, 0 for a draw, below 0 "
            f"for a loss, and times {self.discounts.on(self.game):g} for each further move."
        )

    def values(self, boards: np.ndarray) -> np.ndarray:
        return self.evaluate(boards).values

    def choices(self, boards: np.ndarray) -> np.ndarray:
        return self.weights(boards) > 0

    def weights(self, boards: np.ndarray) -> np.ndarray:
        return self.evaluate(boards).weights

    def evaluate(self, boards: np.ndarray) -> Evaluation:
        is_empty, searched = boards == EMPTY, self._search(boards) if self.simulations else None
        values = _rounded(searched.values if searched else self.network.action_values(self.game)(boards))
        candidates = np.where(searched.is_tried if searched else is_empty, values, -np.inf)
        if self.temperature:
            weights = np.exp(candidates / self.temperature)
        else:
            weights = np.arange(self.game.cells) == candidates.argmax(axis=1, keepdims=True)
        return Evaluation(weights, np.where(is_empty, values, np.nan), is_empty, searched.visits if searched else None)

    def at_strength(self, strength: str) -> "AlphaZeroPlayer":
        simulations, temperature = {"easy": (0, 0.2), "medium": (0, 0), "hard": (SIMULATIONS, 0)}[strength]
        return replace(self, simulations=simulations, temperature=temperature)

    def within(self, seconds: float) -> "AlphaZeroPlayer":
        if not self.simulations:
            return self
        most = min(_CELLS_IN_TIME // self.game.cells, 2**self.game.cells)
        return replace(self, simulations=most, seconds=seconds, last_tree=self.last_tree or LastTree())

    def _search(self, boards: np.ndarray) -> Searched:
        ask = self.network.action_values(self.game)
        # Boards of one batch would share their time and their proofs, so that a move would depend on the others.
        is_alone = self.seconds or self.new_threat_search
        step = 1 if is_alone else 1 + _CELLS_AT_ONCE // self.game.cells // self.simulations
        parts = [
            search(
                self.game,
                some,
                ask,
                simulations=self.simulations,
                discount=self.discounts.on(self.game),
                seconds=self.seconds,
                threats=self.new_threat_search(self.game) if self.new_threat_search else None,
                averages=not self.game.fits_a_table,  # on a small board the tree soon reaches exact values
                last_tree=self.last_tree,
            )
            for some in np.split(boards, range(step, len(boards), step))
        ]
        return Searched(*map(np.concatenate, zip(*parts, strict=True)))


def _rounded(values: np.ndarray) -> np.ndarray:
    """So that the last bits of a float, which vary by machine, do not choose between mirror-image moves."""
    return values.astype(float).clip(-1, 1).round(3) + 0.0
