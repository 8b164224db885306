"""From what the networks say about a picture to the chance that the answer is right.

Their own chances are about one view of one place. An answer is the pick of many, so those chances mislead. A logistic
regression on scenes that neither network learned from puts that right.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from tictac.core.tensor_file import read_arrays, write_arrays


class Evidence(NamedTuple):
    """Chances that speak for an answer, whether that is a board or that there is none."""

    finder: float
    is_board: float
    cells: float  # that all nine are read right; for a refusal, that some are no board's

    def log_odds(self) -> np.ndarray:
        return logit(np.clip(self, 1e-4, 1 - 1e-4))


class Calibration(NamedTuple):
    """Each is a weight for every piece of `Evidence`, and then a constant."""

    found: np.ndarray
    refused: np.ndarray

    def confidence(self, evidence: Evidence, found: bool) -> float:
        weights = self.found if found else self.refused
        return float(expit(weights[:-1] @ evidence.log_odds() + weights[-1]))

    def save(self, path: Path) -> None:
        write_arrays(path, "Calibration", self._asdict())

    @classmethod
    def load(cls, path: Path) -> "Calibration":
        return cls(**read_arrays(path, "Calibration")[0])
