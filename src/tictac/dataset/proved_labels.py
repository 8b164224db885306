"""The labels of a board that is too large for a table."""

import numpy as np

from tictac.dataset.heuristic import heuristic
from tictac.dataset.labels import Labels, LabelSettings, PositionSettings, subset_mask
from tictac.game.board import count_marks, outcomes, side_to_move
from tictac.game.game import Game
from tictac.solver.sample import proved_sample


def label_a_sample(game: Game, settings: LabelSettings, wanted: PositionSettings) -> tuple[Labels, int]:
    """Of the positions that a search proves, whichever method labels them. Also how many it left out as unknown."""
    boards, proved, unknown = proved_sample(game, wanted.sampled, wanted.proof_nodes)
    order = np.argsort(count_marks(boards), kind="stable")
    boards, proved = boards[order], proved[order]
    by_rule = heuristic(game, boards, side_to_move(boards), settings)
    labels = by_rule if settings.method == "heuristic" else proved
    return Labels(game, boards, labels, by_rule, proved, subset_mask(outcomes(game, boards), wanted)), unknown
