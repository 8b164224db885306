"""From a picture to the board that is drawn in it."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import torch

from tictac.game.board import to_text
from tictac.game.symmetry import symmetries
from tictac.photo.cell_reader import Answer, CellReader, view_of
from tictac.photo.finder import Finder, propose
from tictac.photo.geometry import MIDDLE_CELL, cell_size, to_pixels, upright
from tictac.photo.layers import load_network

ENOUGH_PIXELS = 700  # on the shorter side: a board a fifth as wide still has all the detail that is used
SURE = 0.9
_FINDER_SIDES = (112, 160, 256)
_CANDIDATES = 12  # and so the most boards in a picture
_LONG_SHOTS = 4  # only so many are tried if the finder doubts them, since each is a chance to be fooled
_APART = 2.5  # cells between the middles of two boards, at the least


@dataclass(frozen=True)
class Reading:
    board: str | None  # as drawn, whether or not a game leads there; None if no board was found
    confidence: float  # the networks' own chance that this is wholly right
    doubtful_cells: tuple[int, ...] = ()
    crossings: np.ndarray | None = None
    boards: tuple["Reading", ...] = ()  # all in the picture, this one among them, in reading order

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE**2 and not self.doubtful_cells


@dataclass(frozen=True)
class PhotoReader:
    finder: Finder
    cell_reader: CellReader

    @classmethod
    def load(cls, folder: Path) -> "PhotoReader":
        finder = load_network(Finder, folder / "finder.safetensors")
        return cls(finder, load_network(CellReader, folder / "cell_reader.safetensors"))

    def read(self, image: np.ndarray) -> Reading:
        """The likeliest board in `image`, which is uint8 RGB."""
        chances, places = self._candidates(image)
        if not places:
            return Reading(None, 1 - max(chances, default=0))
        for _ in range(2):
            answer = self._ask([view_of(image, crossings) for crossings in places])
            corrected = MIDDLE_CELL + answer.corrections.numpy()
            places = [to_pixels(*pair) for pair in zip(places, corrected, strict=True)]
        readings = [self._read_at(image, upright(crossings)) for crossings in places]
        found = [
            (credit * chance**0.5, reading)
            for chance, (credit, reading) in zip(chances, readings, strict=True)
            if credit >= 0.5
        ]
        if not found:
            return Reading(None, 1 - max(credit for credit, _ in readings))
        distinct: list[Reading] = []
        for _, reading in sorted(found, key=lambda pair: -pair[0]):
            if not any(_overlap(reading, other) for other in distinct):
                distinct.append(reading)
        return replace(distinct[0], boards=_in_reading_order(distinct))

    def _read_at(self, image: np.ndarray, crossings: np.ndarray) -> tuple[float, Reading]:
        """How credible a board is there, and its reading. What only resembles a board has illegible cells."""
        is_board, cells = self._read_every_way(view_of(image, crossings))
        sureness = cells.max(axis=1)
        doubtful = tuple(np.flatnonzero(sureness < SURE).tolist())
        reading = Reading(str(to_text(cells.argmax(axis=1))), is_board * float(sureness.prod()), doubtful, crossings)
        return is_board * float(sureness.mean()), reading

    def _candidates(self, image: np.ndarray) -> tuple[list[float], list[np.ndarray]]:
        """Distinct places that may hold a board, looked for at several scales."""
        step = max(1, max(image.shape) // (2 * max(_FINDER_SIDES)))  # whole factors shrink quickly
        step = min(step, *image.shape[:2])
        small = cv2.resize(image, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
        proposals = [found for side in _FINDER_SIDES for found in propose(self.finder, small, side, _CANDIDATES)]
        chances: list[float] = []
        places: list[np.ndarray] = []
        for chance, crossings in sorted(proposals, key=lambda found: -found[0]):
            crossings = upright((crossings + 0.5) * step - 0.5)
            is_new = all(np.abs(crossings - other).mean() > 0.15 * cell_size(other) for other in places)
            if is_new and chance > (0.1 if len(places) < _LONG_SHOTS else 0.5) and len(places) < _CANDIDATES:
                chances.append(chance)
                places.append(crossings)
        return chances, places

    @torch.no_grad()
    def _ask(self, views: list[np.ndarray]) -> Answer:
        return self.cell_reader(torch.from_numpy(np.stack(views)))

    def _read_every_way(self, view: np.ndarray) -> tuple[float, np.ndarray]:
        """The chance of a board, and of each cell's contents (9, 3), averaged over the eight mirror images."""
        views = [view, view[::-1], view[:, ::-1], view[::-1, ::-1]]
        answer = self._ask(views + [each.swapaxes(0, 1) for each in views])
        cells = np.take_along_axis(answer.cells.softmax(2).numpy(), symmetries(3, 3).argsort(axis=1)[..., None], 1)
        return float(answer.is_board.sigmoid().mean()), cells.mean(axis=0)


def _middle_and_size(reading: Reading) -> tuple[np.ndarray, float]:
    assert reading.crossings is not None
    return reading.crossings.mean(axis=0), cell_size(reading.crossings)


def _overlap(one: Reading, other: Reading) -> bool:
    (here, size), (there, other_size) = _middle_and_size(one), _middle_and_size(other)
    return bool(np.linalg.norm(here - there) < _APART * (size + other_size) / 2)


def _in_reading_order(readings: list[Reading]) -> tuple[Reading, ...]:
    """Row by row. A board is in the topmost one's row if its middle is above that one's lower edge."""
    if not readings:
        return ()
    places = [_middle_and_size(reading) for reading in readings]
    edge = min(middle[1] + 1.5 * size for middle, size in places)
    row = sorted((middle[0], index) for index, (middle, _) in enumerate(places) if middle[1] <= edge)
    below = [reading for reading, (middle, _) in zip(readings, places, strict=True) if middle[1] > edge]
    return (*(readings[index] for _, index in row), *_in_reading_order(below))
