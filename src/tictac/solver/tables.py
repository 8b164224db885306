"""Solving a small game whole, by backward induction over all its positions."""

import sys
from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np

from tictac.game.board import EMPTY, encode, place_values, side_to_move
from tictac.game.game import Game
from tictac.game.positions import Positions, enumerate_positions
from tictac.solver.interface import LOSS, UNKNOWN, Solver, label_of, move_scores, result_for

_QUICK_CELLS, _MOST_NARROWINGS = 14, 8


def minimax(positions: Positions) -> np.ndarray:
    """The label (TIE, O or X) of every position when both sides play perfectly."""
    sys.audit("tictac.oracle")  # as a `Solver` does
    labels = positions.outcomes.copy()
    for moves in positions.backwards():
        results = np.where(moves.legal, result_for(moves.mover, labels[moves.children]), LOSS)
        labels[moves.ids] = label_of(moves.mover, results.max(axis=1))
    return labels


@cache
def solved(game: Game) -> tuple[Positions, np.ndarray]:
    """The positions of a game and their minimax labels, computed once."""
    positions = enumerate_positions(game)
    return positions, minimax(positions)


def open_boards(game: Game) -> Iterator[np.ndarray]:
    """Every position with a move to make, in batches."""
    return (moves.boards for moves in solved(game)[0].backwards())


def _distances(positions: Positions, labels: np.ndarray) -> np.ndarray:
    distances = np.zeros(len(positions), np.int8)
    for moves in positions.backwards():
        scores = move_scores(result_for(moves.mover, labels[moves.children]), distances[moves.children])
        best = np.where(moves.legal, scores, -np.inf).argmax(axis=1)
        distances[moves.ids] = distances[moves.children[np.arange(len(best)), best]] + 1
    return distances


@cache
def _all_distances(game: Game) -> np.ndarray:
    return _distances(*solved(game))


class TableSolver(Solver):
    """It knows every answer, so it ignores its budget. The table is made when it is first needed.

    With a `root` (1, cells) it knows only the positions that follow from that.
    """

    def __init__(self, game: Game, root: np.ndarray | None = None) -> None:
        super().__init__(game)
        self._root, self._narrowings = root, 0

    def narrowed_to(self, board: np.ndarray) -> Solver:
        """The whole table of 4×4 takes seconds, which pays only after several boards."""
        self._narrowings += 1
        is_worthwhile = self.game.cells > _QUICK_CELLS and board.any() and self._narrowings <= _MOST_NARROWINGS
        return TableSolver(self.game, board) if is_worthwhile and self._root is None else self

    @cached_property
    def _table(self) -> tuple[Positions, np.ndarray]:
        if self._root is None:
            return solved(self.game)
        positions = enumerate_positions(self.game, roots=self._root)
        return positions, minimax(positions)

    @cached_property
    def _moves_to_end(self) -> np.ndarray:
        return _all_distances(self.game) if self._root is None else _distances(*self._table)

    def results(self, boards: np.ndarray) -> np.ndarray:
        positions, labels = self._table
        return result_for(side_to_move(boards), labels[positions.ids(boards)])

    def moves_to_end(self, boards: np.ndarray) -> np.ndarray:
        return self._moves_to_end[self._table[0].ids(boards)]

    def move_results(self, boards: np.ndarray) -> np.ndarray:
        """A move changes one digit of a board's code, so no board has to be built."""
        (positions, labels), movers, legal = self._table, side_to_move(boards)[:, None], boards == EMPTY
        children = positions.id_of_code[encode(boards)[:, None] + legal * movers * place_values(self.game.cells)]
        return np.where(legal, result_for(movers, labels[children]), UNKNOWN)
