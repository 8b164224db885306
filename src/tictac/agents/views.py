"""Positions as an agent sees them, in the dense arrays that the learners' kernels index."""

import numpy as np

from tictac.agents.player import as_seen_by
from tictac.game.board import OPEN, TIE, O, X, encode
from tictac.game.positions import Positions

GOING_ON, WON, DRAWN, LOST = range(4)


def view_results(positions: Positions) -> np.ndarray:
    """For every code of a board as the agent sees it: GOING_ON, WON, DRAWN or LOST."""
    results = np.full(3**positions.shape.cells, GOING_ON, np.uint8)
    finished = np.flatnonzero(positions.outcomes != OPEN)
    boards, ends = positions.boards(finished), positions.outcomes[finished]
    for seat in (X, O):
        codes = encode(as_seen_by(np.full(len(boards), seat), boards))
        results[codes] = np.select([ends == seat, ends == TIE], [WON, DRAWN], LOST)
    return results
