import numpy as np
import pandas as pd
import pytest

from tests.support import PARAMS, POINTS
from tictac.dataset.heuristic import Points, heuristic
from tictac.dataset.labels import LabelSettings, PositionSettings, label_positions, labels_if_other_side_moved
from tictac.dataset.sampling import spread_sample
from tictac.game.board import TIE, O, X, count_marks, from_text, to_text
from tictac.game.game import CLASSIC, Game


@pytest.mark.parametrize(
    ("changes", "counts", "agreeing"),
    [
        ({}, [1239, 1294, 2945], 4721),
        ({"turn_bonus": 0}, [897, 1468, 3113], 4395),
        ({"method": "minimax"}, [1068, 1474, 2936], 5478),
    ],
)
def test_known_label_counts(positions, changes, counts, agreeing):
    settings = LabelSettings(**{"method": "heuristic", **POINTS, **changes})
    labels = label_positions(positions, settings, PositionSettings(**PARAMS["positions"]))
    assert (np.bincount(labels.label).tolist(), (labels.label == labels.minimax).sum()) == (counts, agreeing)


@pytest.mark.parametrize(("subset", "count"), [("finished", 958), ("open", 4520)])
def test_the_table_has_every_position_whichever_are_drawn(positions, tmp_path, subset, count):
    wanted = PositionSettings(**PARAMS["positions"] | {"subset": subset})
    labels = label_positions(positions, LabelSettings(method="heuristic", **POINTS), wanted)
    labels.write_csv(tmp_path / "labels.csv")
    table = pd.read_csv(tmp_path / "labels.csv")
    assert table["board"].tolist() == to_text(positions.boards()).tolist() and table["in_subset"].sum() == count
    assert (table["heuristic"] == labels.heuristic).all() and (table["minimax"] == labels.minimax).all()


@pytest.mark.parametrize("method", ["heuristic", "minimax"])
def test_labels_with_the_other_side_to_move(method):
    boards = from_text("XX.OO....", "XXXOO....", "XOXXOOOX.")
    assert labels_if_other_side_moved(CLASSIC, boards, LabelSettings(method=method, **POINTS)).tolist() == [O, X, TIE]


def test_the_heuristic_follows_the_line_length():
    board = from_text("XXX." "OOO." "...." "....")  # fmt: skip
    game = Game.on_grid(4, 4, 4)
    assert [heuristic(game, board, np.array([side]), Points(**POINTS))[0] for side in (X, O)] == [X, O]


def test_a_sample_is_spread_over_the_number_of_marks(positions, labels):
    chosen = spread_sample(labels.marks(), 9, 410, seed=1)
    assert np.bincount(count_marks(positions.boards(chosen))).tolist() == [1, 9] + [50] * 8
    assert len(set(chosen)) == 410 and (chosen == spread_sample(labels.marks(), 9, 410, seed=1)).all()
