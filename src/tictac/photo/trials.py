"""The whole reader on held-out scenes: to calibrate it, and to see whether that holds."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from tictac.photo.calibration import Calibration, Evidence
from tictac.photo.reader import PhotoReader, Reading
from tictac.photo.scenes.dice import Dice
from tictac.photo.scenes.scene import stage

_BANDS = (0, 0.5, 0.9, 0.98, 1)


class Trial(NamedTuple):
    reading: Reading
    truth: str | None

    @property
    def right(self) -> bool:
        return self.reading.board == self.truth


def try_on_scenes(reader: PhotoReader, dice: Dice, count: int) -> list[Trial]:
    """A scene of several boards has no one right answer, and is passed over."""
    trials: list[Trial] = []
    while len(trials) < count:
        scene = stage(dice, dice.uniform(0.35, 1), with_board=dice.chance(0.65))
        if not scene.subject.neighbours:
            trials.append(Trial(reader.read(scene.image), scene.board))
    return trials


def calibrate(trials: list[Trial]) -> Calibration:
    return Calibration(
        *(_fit([each for each in trials if bool(each.reading.board) == found]) for found in (True, False))
    )


def _fit(trials: list[Trial]) -> np.ndarray:
    evidence = [each.reading.evidence.log_odds() for each in trials if each.reading.evidence]
    # One right and one wrong answer at even odds: a fit needs both, and a short run may have only one.
    even = [np.zeros(len(Evidence._fields))] * 2
    model = LogisticRegression().fit(evidence + even, [each.right for each in trials] + [True, False])
    return np.append(model.coef_, model.intercept_)


def reliability(trials: list[Trial]) -> dict[str, object]:
    """Counts of answers and of right ones: by what was shown, by being called sure, and by confidence."""
    groups = {
        "boards": [each for each in trials if each.truth],
        "no_board": [each for each in trials if not each.truth],
        "sure": [each for each in trials if each.reading.sure],
    }
    bands = np.digitize([each.reading.confidence for each in trials], _BANDS[1:-1])
    by_confidence = {
        f"{low:.0%} to {high:.0%}": _tally([each for each, band in zip(trials, bands, strict=True) if band == index])
        for index, (low, high) in enumerate(pairwise(_BANDS))
    }
    return {**{name: _tally(group) for name, group in groups.items()}, "by_confidence": by_confidence}


def _tally(trials: list[Trial]) -> dict[str, float]:
    expected = sum(each.reading.confidence for each in trials)
    return {"answers": len(trials), "expected_right": round(expected, 1), "right": sum(each.right for each in trials)}
