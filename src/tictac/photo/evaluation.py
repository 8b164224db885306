"""The whole reader on held-out scenes: to calibrate it, and to see whether that holds."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from tictac.photo.calibration import Calibration, Evidence
from tictac.photo.reader import PhotoReader, Reading
from tictac.photo.scenes.randomness import SceneRandom
from tictac.photo.scenes.scene import stage

_BANDS = (0, 0.5, 0.9, 0.98, 1)


class SceneResult(NamedTuple):
    reading: Reading
    truth: str | None

    @property
    def right(self) -> bool:
        return self.reading.board == self.truth


def try_on_scenes(reader: PhotoReader, rng: SceneRandom, count: int) -> list[SceneResult]:
    """A scene of several boards has no one right answer, and is passed over."""
    results: list[SceneResult] = []
    while len(results) < count:
        scene = stage(rng, rng.uniform(0.35, 1), with_board=rng.chance(0.65))
        if not scene.subject.neighbours:
            results.append(SceneResult(reader.read(scene.image), scene.board))
    return results


def calibrate(results: list[SceneResult]) -> Calibration:
    return Calibration(
        *(_fit([each for each in results if bool(each.reading.board) == found]) for found in (True, False))
    )


def _fit(results: list[SceneResult]) -> np.ndarray:
    evidence = [each.reading.evidence.log_odds() for each in results if each.reading.evidence]
    # One right and one wrong answer at even odds: a fit needs both, and a short run may have only one.
    even = [np.zeros(len(Evidence._fields))] * 2
    model = LogisticRegression().fit(evidence + even, [each.right for each in results] + [True, False])
    return np.append(model.coef_, model.intercept_)


def reliability(results: list[SceneResult]) -> dict[str, object]:
    """Counts of answers and of right ones: by what was shown, by being called sure, and by confidence."""
    groups = {
        "boards": [each for each in results if each.truth],
        "no_board": [each for each in results if not each.truth],
        "sure": [each for each in results if each.reading.sure],
    }
    bands = np.digitize([each.reading.confidence for each in results], _BANDS[1:-1])
    by_confidence = {
        f"{low:.0%} to {high:.0%}": _tally([each for each, band in zip(results, bands, strict=True) if band == index])
        for index, (low, high) in enumerate(pairwise(_BANDS))
    }
    return {**{name: _tally(group) for name, group in groups.items()}, "by_confidence": by_confidence}


def _tally(results: list[SceneResult]) -> dict[str, float]:
    expected = sum(each.reading.confidence for each in results)
    return {"answers": len(results), "expected_right": round(expected, 1), "right": sum(each.right for each in results)}
