"""What the error analysis knows about each image."""

import numpy as np
import pandas as pd

from tictac.dataset.labels import LabelSettings, how_far_ahead, labels_if_other_side_moved
from tictac.game.board import to_text
from tictac.game.examples import Examples
from tictac.game.symmetry import symmetry_classes
from tictac.game.tactics import kinds


def facts_about(examples: Examples, images: np.ndarray, labelling: LabelSettings) -> pd.DataFrame:
    game, boards = examples.game, examples.boards[images]
    can_pass = game.fits_a_table and not labelling.is_own  # a user's function is never told whose turn it is
    return pd.DataFrame(
        {
            "image": images,
            "board": to_text(boards),
            "label": examples.labels[images],
            "label_if_passed": labels_if_other_side_moved(game, boards, labelling) if can_pass else None,
            "kind": kinds(game, boards),
            "symmetry_class": symmetry_classes(game, boards),
            "standing": how_far_ahead(game, boards, examples.labels[images], labelling),
        }
    )


def with_answers(facts: pd.DataFrame, answers: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """As in data/predictions.csv. By network, `answers` has `predicted` and `board_read` for each row of `facts`."""
    table = pd.concat(facts.assign(model=name).join(rows) for name, rows in answers.items())
    return table.set_index(["model", "image", "board", "label", "predicted"]).reset_index()
