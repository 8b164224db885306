"""Positions from plausible games, labelled by proof."""

from typing import NamedTuple

import numpy as np

from tictac.game.board import side_to_move
from tictac.game.game import Game
from tictac.game.plausible import plausible_positions
from tictac.solver.choice import solver_for
from tictac.solver.interface import UNKNOWN, Budget, label_of


class ProvedSample(NamedTuple):
    boards: np.ndarray
    labels: np.ndarray  # TIE, O or X
    unknown: int  # how many more were drawn, and left out since the search did not settle them


def proved_sample(game: Game, count: int, nodes: int) -> ProvedSample:
    """Of `count` positions, those that `nodes` each are enough for. It is the same on every machine."""
    boards = plausible_positions(game, count, np.random.default_rng(0))
    results = solver_for(game, Budget(nodes=nodes)).results(boards)
    known = results != UNKNOWN
    return ProvedSample(boards[known], label_of(side_to_move(boards), results)[known], int((~known).sum()))
