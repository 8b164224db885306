"""Solved positions of many games, as arrays of one size."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tictac.game.board import X, side_to_move, swap_sides
from tictac.game.game import Game, incidence
from tictac.game.positions import enumerate_positions
from tictac.graph.generalist import NO_CELL
from tictac.solver.tables import minimax

# A view names the side to move X and the other O, whoever began. So a label is a tie, a loss or a win for the mover.
NO_MOVE = -100  # in place of the label of a move that cannot be made; torch's losses skip this number


class SolvedPositions(NamedTuple):
    on_line: np.ndarray  # (games, lines, cells)
    games: np.ndarray  # (n,) which game each position is from
    views: np.ndarray  # (n, cells)
    labels: np.ndarray  # (n,)
    move_labels: np.ndarray  # (n, cells) the label, for the same side, after its move on each cell


def for_the_mover(boards: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """`marks` (n, k) are cells or labels of those boards. It swaps where O is to move, so doing it twice undoes it."""
    return np.where(side_to_move(boards)[:, None] == X, marks, swap_sides(marks))


def solve_positions(games: Sequence[Game], per_game: int, seed: int) -> SolvedPositions:
    """Up to `per_game` positions of each, spread evenly over the number of marks: the openings are the hard part."""
    rng, on_line, parts = np.random.default_rng(seed), incidence(games), []
    for index, game in enumerate(games):
        positions = enumerate_positions(game)
        labels, quota = minimax(positions), per_game
        layers = sorted(range(game.cells + 1), key=lambda marks: len(positions.layer(marks)))
        for done, marks in enumerate(layers):
            layer = positions.layer(marks)
            ids = np.sort(rng.choice(layer, min(len(layer), quota // (len(layers) - done)), replace=False))
            quota -= len(ids)
            boards = positions.boards(ids)
            views = np.full((len(ids), on_line.shape[2]), NO_CELL, np.uint8)
            views[:, : game.cells] = for_the_mover(boards, boards)
            move_labels = np.full(views.shape, NO_MOVE, np.int8)
            for moves in positions.moves_from(ids, marks):
                after = for_the_mover(moves.boards, labels[moves.children]).astype(np.int8)
                move_labels[np.searchsorted(ids, moves.ids), : game.cells] = np.where(moves.legal, after, NO_MOVE)
            parts.append((np.full(len(ids), index), views, for_the_mover(boards, labels[ids, None])[:, 0], move_labels))
    return SolvedPositions(on_line, *map(np.concatenate, zip(*parts, strict=True)))
