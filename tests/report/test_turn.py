"""The test of turn blindness, on made-up judges whose nature is known."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from tests.support import POINTS
from tictac.dataset.labels import LabelSettings, how_far_ahead, labels_if_other_side_moved
from tictac.game.board import TIE, O, X, decode, from_text, side_to_move, to_text
from tictac.game.game import CLASSIC
from tictac.game.symmetry import symmetry_classes
from tictac.report.turn import matched_pairs, near_pairs, turn_test


def facts_of(labels, method):
    boards, settings = decode(labels.positions, 9), LabelSettings(method=method, **POINTS)
    label = getattr(labels, method)
    return pd.DataFrame(
        {
            "board": to_text(boards),
            "label": label,
            "label_if_passed": labels_if_other_side_moved(CLASSIC, boards, settings),
            "symmetry_class": symmetry_classes(CLASSIC, boards),
            "standing": how_far_ahead(CLASSIC, boards, label, settings),
            "x_moves": side_to_move(boards) == X,
        }
    )


@pytest.fixture(scope="module")
def facts(labels):
    return facts_of(labels, "heuristic")


def answers(facts, judge, trials):
    """Each trial has about as many positions and images as the default run."""
    found = Counter()
    for rng in np.random.default_rng(0).spawn(trials):
        rows = facts.iloc[rng.choice(len(facts), 1500, replace=False).repeat(4)].reset_index(drop=True)
        found[turn_test(rows.assign(predicted=judge(rows, rng))).answer] += 1
    return found


def noisy(deviation):
    """Knows whose turn it is, and errs only by noise in its score."""

    def judge(rows, rng):
        score = rows["standing"] + rng.normal(0, deviation, len(rows))
        return np.select([score > 7.5, score < -7.5], [X, O], TIE)  # midway between leads of 5 and 10

    return judge


def forgetful(chance):
    """Right, but for taking X to be the side to move at times."""
    return lambda rows, rng: rows["label"].where(
        rows["x_moves"] | (rng.random(len(rows)) >= chance), rows["label_if_passed"]
    )


def test_pairs_differ_in_exactly_two_cells(facts):
    boards = from_text(*facts["board"][::20])
    by_comparing_all = np.argwhere(np.triu((boards[:, None] != boards).sum(axis=2) == 2))
    assert sorted(near_pairs(boards).tolist()) == by_comparing_all.tolist()


def test_both_kinds_of_pair_weigh_the_same_at_every_standing(facts):
    weights = matched_pairs(facts).pivot_table("weight", ["behind", "ahead"], "turn", "sum")
    assert len(weights) > 5 and weights[True].tolist() == pytest.approx(weights[False].tolist())


@pytest.mark.parametrize("method", ["heuristic", "minimax"])
@pytest.mark.parametrize("chance", [1, 0.1])
def test_a_judge_that_forgets_the_turn_is_found_out(labels, method, chance):
    assert answers(facts_of(labels, method), forgetful(chance), trials=3) == {"yes": 3}


def test_a_noisy_judge_that_knows_the_turn_is_not_blamed(facts):
    seldom_wrong, often_wrong = (answers(facts, noisy(deviation), trials=15) for deviation in (1.5, 4))
    assert seldom_wrong["yes"] + often_wrong["yes"] <= 2 and often_wrong["no"] >= 5


@pytest.mark.parametrize("chance", [0, 0.002])
def test_a_few_mistakes_tell_nothing(facts, chance):
    assert answers(facts, forgetful(chance), trials=3) == {"cannot tell": 3}


def test_positions_without_near_neighbours_tell_nothing(facts):
    result = turn_test(facts.iloc[[0]].assign(predicted=X))
    assert (result.turn_pairs, result.answer) == (0, "cannot tell")
