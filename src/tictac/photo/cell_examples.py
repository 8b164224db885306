"""What the cell reader learns from, and its loss."""

from typing import NamedTuple

import cv2
import numpy as np
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from tictac.photo.cell_reader import NUMBER, SOMETHING_ELSE, CellReader, close_ups_of, view_of
from tictac.photo.geometry import MIDDLE_CELL, cell_size, placement, to_pixels
from tictac.photo.scenes.contents import OTHER, Subject
from tictac.photo.scenes.randomness import SceneRandom
from tictac.photo.scenes.scene import LARGER, stage
from tictac.photo.scenes.strokes import box, turning

_CONTENTS = {".": 0, "O": 1, "X": 2, OTHER: SOMETHING_ELSE, **dict.fromkeys("0123456789", NUMBER)}
_UNKNOWN = -100  # which cross_entropy skips


class _Example(NamedTuple):
    view: np.ndarray
    close_ups: np.ndarray
    contents: np.ndarray  # (9,)
    digits: np.ndarray  # (9,)
    is_board: np.float32
    corrections: np.ndarray  # (4, 2)


def examples(rng: SceneRandom) -> list[tuple]:
    """Two views of one scene, each cropped, turned and mirrored its own way."""
    span = rng.scale(0.25, 0.5) if rng.chance(0.12) else rng.uniform(0.5, 1.05)
    image, subject, kind = stage(rng, span, with_board=rng.chance(0.7))
    if kind == "paper" and rng.chance(0.2):
        image = _with_show_through(rng, image, subject.crossings)
    crops = [kind not in LARGER and rng.chance(0.25) for _ in range(2)]
    return [_example(rng, *(_cropped(rng, image, subject) if crop else (image, subject))) for crop in crops]


def _with_show_through(rng: SceneRandom, image: np.ndarray, crossings: np.ndarray) -> np.ndarray:
    """Another game shows faintly in the same cells. It is no more than a trace, whereas a faint mark counts."""
    mirrored = np.roll(crossings[::-1], rng.randrange(4), axis=0) + 0.08 * cell_size(crossings) * rng.noise(2)
    matrix = cv2.getAffineTransform(crossings[:3].astype(np.float32), mirrored[:3].astype(np.float32))
    other_game = cv2.warpAffine(image, matrix, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    strength = rng.uniform(0.03, 0.12)
    return cv2.addWeighted(image, 1 - strength, other_game, strength, 0)


def _cropped(rng: SceneRandom, image: np.ndarray, subject: Subject) -> tuple[np.ndarray, Subject]:
    """People crop close to a board. One that has lost a whole row cannot be read, and so counts as none."""
    reach = np.array([rng.uniform(1.4, 1.8) for _ in range(4)])  # in cells: left, up, right, down
    reach = 0.5 + (reach - 0.5) * np.tile(subject.outer, 2)
    is_upright = np.ptp(subject.crossings[:2, 1]) < 0.1 * np.ptp(subject.crossings[:2, 0])
    if is_upright and rng.chance(0.1):
        reach[rng.randrange(4)] = rng.uniform(0.3, 0.6)
        subject = Subject(False, None, subject.crossings)
    corners = to_pixels(subject.crossings, box(*reach * [-1, -1, 1, 1]))
    low, high = corners.min(axis=0).clip(0, len(image) - 8).astype(int), corners.max(axis=0).astype(int)
    high = np.maximum(high, low + 8)
    return image[low[1] : high[1], low[0] : high[0]], subject._replace(crossings=subject.crossings - low)


def _example(rng: SceneRandom, image: np.ndarray, subject: Subject) -> _Example:
    cells, truth = np.array(list(subject.cells or "." * 9)).reshape(3, 3), subject.crossings
    # A mirrored 2 is much like a 5, so digits are told apart in upright views only.
    is_upright = any(map(str.isdigit, subject.cells or "")) and rng.chance(0.55)
    if not is_upright:
        turns = rng.randrange(4)
        cells, truth = np.rot90(cells, turns), np.roll(truth, -turns, axis=0)
        if rng.chance(0.5):
            cells, truth = cells.T, truth[[0, 3, 2, 1]]
    # The finder is never exact, and is sometimes wrong.
    wobble = rng.choice([0.01, 0.02, 0.03, 0.06, 0.1])
    guess = MIDDLE_CELL @ (np.eye(2) + wobble * rng.noise(2, 2).clip(-2, 2)) + wobble * rng.noise(2).clip(-2, 2)
    misplaced = rng.chance(0.09 if subject.is_board else 0.2)
    crossings = to_pixels(truth, _wrong_place(rng, guess) if misplaced else guess)
    matrix = placement(crossings)
    corrections = np.linalg.solve(matrix[:, :2], (truth - matrix[:, 2]).T).T - MIDDLE_CELL
    known = subject.cells is not None and not misplaced
    return _Example(
        view_of(image, crossings),
        close_ups_of(image, crossings) * rng.chance(0.96),  # it must manage without them too
        np.array([_CONTENTS[cell] if known else _UNKNOWN for cell in cells.flat]),
        np.array([int(cell) if known and is_upright and cell.isdigit() else _UNKNOWN for cell in cells.flat]),
        np.float32(subject.is_board and not misplaced),
        corrections.astype(np.float32),
    )


def _wrong_place(rng: SceneRandom, corners: np.ndarray) -> np.ndarray:
    next_cell = rng.choice([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
    anywhere = corners @ turning(rng.within(0.8)) * rng.scale(0.4, 1.5) + np.multiply(next_cell, rng.uniform(0.8, 2))
    # In a terminal, a rule can pass for a row.
    squashed = corners * rng.choice([(1, 0.5), (0.5, 1), (1, 2), (2, 1)])
    resized = corners * rng.choice([1 / 3, 0.5, 2, 3])
    return rng.choice([corners + next_cell, corners + next_cell, resized, anywhere, squashed])


def loss_and_accuracy(reader: CellReader, *batch: Tensor) -> tuple[Tensor, Tensor]:
    """The loss, and the share of views that are wholly read or rightly refused."""
    images, close_ups, contents, digits, is_board, corrections = batch
    found = reader(images, close_ups)
    misread = cross_entropy(found.contents.mT, contents, reduction="none", label_smoothing=0.002).mean()
    miscounted = cross_entropy(found.digits.mT, digits, reduction="none").mean()
    misplaced = ((contents[:, 0] != _UNKNOWN) * (found.corrections - corrections).abs().mean((1, 2))).mean()
    loss = 3 * misread + miscounted + 4 * misplaced + binary_cross_entropy_with_logits(found.is_board, is_board)
    read = (found.contents.argmax(2) == contents).all(1) & (found.is_board > 0)
    return loss, read.where(is_board > 0, found.is_board <= 0).float().mean()
