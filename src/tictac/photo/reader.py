"""From a picture to the board that is drawn in it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from tictac.core.paths import exists
from tictac.photo.calibration import Calibration, Evidence
from tictac.photo.cell_reader import CellReader, load_cell_reader
from tictac.photo.finder import Finder, load_finder, propose
from tictac.photo.geometry import cell_size, placement, upright
from tictac.photo.inspection import Inspection, corrected, inspect

ENOUGH_PIXELS = 700  # on the shorter side: a board a fifth as wide still has all the detail that is used
SURE = 0.9  # of a cell
SURE_ANSWER = 0.98
_FINDER_SIDES = (112, 160, 256)
MOST_BOARDS = 12  # in a picture: only so many places are inspected
_LONG_SHOTS = 4  # only so many are tried if the finder doubts them, since each is a chance to be fooled
_HOPELESS = 0.02  # a place with less chance than this at one look is not worth eight
_ENOUGH_MERIT = 0.45  # chosen on scenes: more begins to lose boards, and less lets look-alikes in
_FINDERS_SAY = 0.5  # the power of its chance in a merit: below 1, since it sees the picture coarsely
_FAINTEST = _ENOUGH_MERIT ** (1 / _FINDERS_SAY)  # with a lower chance from the finder, no place could reach that
_APART = 2.5  # cells between the middles of two boards, at the least


@dataclass(frozen=True)
class Reading:
    board: str | None  # as drawn, whether or not a game leads there; None if no board was found
    confidence: float  # the chance that this is wholly right
    doubtful_cells: tuple[int, ...] = ()
    crossings: np.ndarray | None = None
    boards: tuple["Reading", ...] = ()  # all in the picture, this one among them, in reading order
    is_crowded: bool = False  # the picture may hold further boards, which were not read
    evidence: Evidence | None = field(default=None, repr=False)

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE_ANSWER and not self.doubtful_cells


@dataclass(frozen=True)
class PhotoReader:
    finder: Finder
    cell_reader: CellReader
    calibration: Calibration | None = None  # without one, `confidence` is the cell reader's own estimate

    @classmethod
    def load(cls, folder: Path) -> "PhotoReader":
        calibration = folder / "calibration.safetensors"
        return cls(
            load_finder(folder / "finder.safetensors"),
            load_cell_reader(folder / "cell_reader.safetensors"),
            Calibration.load(calibration) if exists(calibration) else None,
        )

    def read(self, image: np.ndarray) -> Reading:
        """The likeliest board in `image`, which is uint8 RGB."""
        proposals = self._proposals(image)
        places = _distinct([(chance, place) for chance, place in proposals if chance > _FAINTEST], 0.15)
        chosen = [each for rank, each in enumerate(places[:MOST_BOARDS]) if rank < _LONG_SHOTS or each[0] > 0.5]
        seen = self._inspect(image, chosen)
        found = sorted((each for each in seen if _merit(*each) >= _ENOUGH_MERIT), key=lambda each: -_merit(*each))
        if not found:
            return self._refusal(proposals[0][0], [inspection for _, inspection in seen])
        apart: list[tuple[float, Inspection]] = []
        for chance, inspection in found:
            if not any(_overlap(inspection.crossings, other.crossings) for _, other in apart):
                apart.append((chance, inspection))
        readings = [self._reading(*each) for each in apart]
        is_crowded = len(apart) == MOST_BOARDS or any(
            chance > 0.5 and not any(_overlap(place, read.crossings) for _, read in apart)
            for chance, place in places[MOST_BOARDS:]
        )
        return replace(readings[0], boards=_in_reading_order(readings), is_crowded=is_crowded)

    def _proposals(self, image: np.ndarray) -> list[tuple[float, np.ndarray]]:
        """Places that may hold a board, looked for at several scales. The likeliest come first."""
        step = max(1, max(image.shape) // (2 * max(_FINDER_SIDES)))  # whole factors shrink quickly
        step = min(step, *image.shape[:2])
        small = cv2.resize(image, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
        found = [each for side in _FINDER_SIDES for each in propose(self.finder, small, side, MOST_BOARDS)]
        found.sort(key=lambda each: -each[0])
        return [(chance, (crossings + 0.5) * step - 0.5) for chance, crossings in found]

    def _inspect(self, image: np.ndarray, chosen: list[tuple[float, np.ndarray]]) -> list[tuple[float, Inspection]]:
        """Each place is corrected twice. Those that then meet are one place."""
        if not chosen:
            return []
        places = [place for _, place in chosen]
        for _ in range(2):
            places, hopes = corrected(self.cell_reader, image, places)
        hopeful = [
            (chance, place) for (chance, _), place, hope in zip(chosen, places, hopes, strict=True) if hope > _HOPELESS
        ]
        seen: list[tuple[float, Inspection]] = []
        for chance, place in _distinct(hopeful, 0.08):
            # Eight looks are wasted on a place that would lose to an overlapping one even with full credit.
            at_best = chance**_FINDERS_SAY
            if not any(_merit(*rival) >= at_best and _overlap(place, rival[1].crossings) for rival in seen):
                seen.append((chance, inspect(self.cell_reader, image, place)))
        return seen

    def _reading(self, finders_chance: float, inspection: Inspection) -> Reading:
        evidence = Evidence(finders_chance, inspection.is_board, float(inspection.sureness.prod()))
        confidence = (
            self.calibration.confidence(evidence, found=True)
            if self.calibration
            else evidence.is_board * evidence.cells
        )
        is_doubtful = inspection.sureness < SURE
        is_doubtful[inspection.sureness.argmin()] |= confidence < SURE_ANSWER  # so that it says where to look first
        doubtful = tuple(np.flatnonzero(is_doubtful).tolist())
        return Reading(inspection.board, confidence, doubtful, inspection.crossings, evidence=evidence)

    def _refusal(self, finders_chance: float, inspections: list[Inspection]) -> Reading:
        """It is judged by the place that came nearest to being a board."""
        nearest = max(inspections, key=lambda each: each.credit, default=None)
        is_board, legible = (nearest.is_board, nearest.legibility) if nearest else (_HOPELESS, 1)
        evidence = Evidence(1 - finders_chance, 1 - is_board, 1 - legible)
        confidence = self.calibration.confidence(evidence, found=False) if self.calibration else 1 - is_board * legible
        return Reading(None, confidence, evidence=evidence)


def _merit(finders_chance: float, inspection: Inspection) -> float:
    return inspection.credit * finders_chance**_FINDERS_SAY


def _distinct(proposals: list[tuple[float, np.ndarray]], tolerance: float) -> list[tuple[float, np.ndarray]]:
    """Upright, and without those that are within `tolerance` cells of an earlier one."""
    kept: list[tuple[float, np.ndarray]] = []
    for chance, crossings in proposals:
        crossings = upright(crossings)
        if all(np.abs(crossings - other).mean() > tolerance * cell_size(other) for _, other in kept):
            kept.append((chance, crossings))
    return kept


def _middle_and_height(reading: Reading) -> tuple[np.ndarray, float]:
    assert reading.crossings is not None
    return reading.crossings.mean(axis=0), float(np.linalg.norm(placement(reading.crossings)[:, 1]))


def _overlap(crossings: np.ndarray, other: np.ndarray) -> bool:
    """Measured in cells along each side, since a terminal's may be twice as wide as they are high."""
    axes = (placement(crossings) + placement(other))[:, :2] / 2
    apart = np.linalg.lstsq(axes, crossings.mean(axis=0) - other.mean(axis=0))[0]
    return bool(np.abs(apart).max() < _APART)


def _in_reading_order(readings: list[Reading]) -> tuple[Reading, ...]:
    """Row by row. A board is in the topmost one's row if its middle is above that one's lower edge."""
    if not readings:
        return ()
    places = [_middle_and_height(reading) for reading in readings]
    edge = min(middle[1] + 1.5 * height for middle, height in places)
    row = sorted((middle[0], index) for index, (middle, _) in enumerate(places) if middle[1] <= edge)
    below = [reading for reading, (middle, _) in zip(readings, places, strict=True) if middle[1] > edge]
    return (*(readings[index] for _, index in row), *_in_reading_order(below))
