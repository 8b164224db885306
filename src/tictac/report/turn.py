"""Does a judge err because it loses track of whose turn it is?

Take two positions that differ in exactly two cells and have different labels. A judge that gives both the same verdict
has confused them. In a **turn pair** the other side is to move, and only that sets the labels apart: with the same
side to move they would be equal. In a **control pair** the same side is to move, so the marks set the labels apart.

A judge that is merely imprecise confuses close calls of either kind, and turn pairs are mostly close calls. So the
kinds are compared only among pairs with the same two standings, that is, equally far ahead or behind.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from tictac.game.board import encode, from_text, side_to_move

FEWEST_CLASSES = 10  # with a mistake; below that a resampled interval is not to be trusted
CLEARLY_MORE = 1.5  # "no" rules out this ratio; a judge that is blind to the turn has about 2
_RESAMPLES = 1000


class TurnTest(NamedTuple):
    turn_pairs: int
    control_pairs: int
    turn_confused: float  # the share of turn pairs that get one verdict
    control_confused: float  # likewise, with the control pairs weighted to the standings of the turn pairs
    ratio_low: float  # the 95% interval of the first share over the second; NaN with too few mistakes
    ratio_high: float

    @property
    def answer(self) -> str:
        if self.ratio_low > 1:
            return "yes"
        return "no" if self.ratio_high < CLEARLY_MORE else "cannot tell"


def near_pairs(boards: np.ndarray) -> np.ndarray:
    """The row numbers (pairs, 2) of the distinct `boards` (n, cells) that differ in exactly two cells."""
    found = []
    for cells in map(list, combinations(range(boards.shape[1]), 2)):
        elsewhere = pd.DataFrame({"code": encode(np.delete(boards, cells, axis=1)), "row": range(len(boards))})
        one, other = elsewhere.merge(elsewhere, on="code")[["row_x", "row_y"]].to_numpy().T
        both_differ = (boards[one][:, cells] != boards[other][:, cells]).all(axis=1)
        found.append(np.column_stack([one, other])[both_differ & (one < other)])
    return np.concatenate(found)


def matched_pairs(positions: pd.DataFrame) -> pd.DataFrame:
    """A row per pair: its two rows of `positions`, whether it is a turn pair, and its weight within its kind."""
    boards = from_text(*positions["board"])
    one, other = near_pairs(boards).T
    label, if_passed, standing = (positions[key].to_numpy() for key in ("label", "label_if_passed", "standing"))
    movers = side_to_move(boards)

    same_turn = movers[one] == movers[other]
    only_the_turn = ~same_turn & (if_passed[one] == label[other]) & (if_passed[other] == label[one])
    behind, ahead = np.sort([standing[one], standing[other]], axis=0)
    pairs = pd.DataFrame({"one": one, "other": other, "turn": only_the_turn, "behind": behind, "ahead": ahead})
    pairs = pairs[(label[one] != label[other]) & (only_the_turn | same_turn)]

    # Among equal standings, all the control pairs together weigh as much as all the turn pairs. The harmonic mean of
    # the two counts (Mantel and Haenszel's weight) is 0 where a kind is missing, and low where it is scarce.
    alike = pairs.groupby(["behind", "ahead"])["turn"]
    turns = alike.transform("sum")
    controls = alike.transform("size") - turns
    pairs = pairs.assign(weight=np.where(pairs["turn"], controls, turns) / (turns + controls))
    return pairs[pairs["weight"] > 0]


def turn_test(rows: pd.DataFrame) -> TurnTest:
    """For one model's rows of data/predictions.csv. A position may have several images."""
    positions = rows.drop_duplicates("board")
    pairs = matched_pairs(positions)
    one, other, is_turn, weight = (pairs[key].to_numpy() for key in ("one", "other", "turn", "weight"))
    counts = int(is_turn.sum()), int((~is_turn).sum())
    if not len(pairs):
        return TurnTest(*counts, np.nan, np.nan, np.nan, np.nan)

    # The share of a position's images that got each verdict (positions, verdicts), and from it the chance that an
    # image of one position and an image of the other got the same (pairs,).
    verdicts = pd.crosstab(rows["board"], rows["predicted"], normalize="index").loc[positions["board"]].to_numpy()
    confused = (verdicts[one] * verdicts[other]).sum(axis=1)
    shares = [float(np.average(confused[kind], weights=weight[kind])) for kind in (is_turn, ~is_turn)]

    # Mistakes are what is scarce, and those on mirror images come together. So each confusion is charged to the
    # symmetry class that was misjudged, and the classes are resampled.
    wrong = (rows["label"] != rows["predicted"]).groupby(rows["board"]).mean().loc[positions["board"]].to_numpy()
    blame_on_one = wrong[one] / np.maximum(wrong[one] + wrong[other], 1e-12)
    classes, class_of = np.unique(positions["symmetry_class"], return_inverse=True)
    charged = np.zeros((2, len(classes)))  # control pairs, then turn pairs
    for side, blame in ((one, blame_on_one), (other, 1 - blame_on_one)):
        np.add.at(charged, (is_turn.astype(int), class_of[side]), weight * confused * blame)
    return TurnTest(*counts, shares[0], shares[1], *_ratio_interval(charged[:, charged.any(axis=0)]))


def by_turn(predictions: pd.DataFrame) -> pd.DataFrame:
    """A row per model."""
    tests = {model: turn_test(rows) for model, rows in predictions.groupby("model", sort=False)}
    return pd.DataFrame({"model": model, **test._asdict(), "is_the_turn": test.answer} for model, test in tests.items())


def _ratio_interval(charged: np.ndarray) -> tuple[float, float]:
    """For the sum of the second row of `charged` (2, classes) over that of the first."""
    if charged.shape[1] < FEWEST_CLASSES:
        return np.nan, np.nan
    # As a share of both, which stays finite when no control pair is confused.
    share = stats.bootstrap(
        charged,
        lambda control, turn, axis: turn.sum(axis) / (turn + control).sum(axis),
        paired=True,
        method="percentile",
        n_resamples=_RESAMPLES,
        rng=np.random.default_rng(0),
    ).confidence_interval
    low, high = (float(end / (1 - end)) if end < 1 else np.inf for end in share)
    return low, high
