"""What the cell reader makes of one place in a picture."""

from typing import NamedTuple

import numpy as np
import torch

from tictac.game.board import EMPTY, X, to_text
from tictac.game.symmetry import symmetries
from tictac.photo.cell_reader import NUMBER, SOMETHING_ELSE, CellOutputs, CellReader, close_ups_of, view_of
from tictac.photo.geometry import MIDDLE_CELL, to_pixels
from tictac.photo.numbering import NUMBERINGS, misplaced_numbers

_MOST_STRANGERS = 2.5  # cells that hold what no board does; one or two may be a doodle, or a badly drawn mark


class Inspection(NamedTuple):
    crossings: np.ndarray
    is_board: float
    contents: np.ndarray  # chances (9, 5)
    digits: np.ndarray  # chances (9, 10)

    @property
    def _cells(self) -> np.ndarray:
        """Chances (9, 3) of empty, O and X. A number is an empty cell; the chance of something else is left out."""
        return self.contents[:, :3] + self.contents[:, [NUMBER]] * (np.arange(3) == EMPTY)

    @property
    def board(self) -> str:
        return str(to_text(np.where(self.contents[:, SOMETHING_ELSE] > 0.5, EMPTY, self._cells.argmax(axis=1))))

    @property
    def sureness(self) -> np.ndarray:
        return self._cells.max(axis=1)

    @property
    def legibility(self) -> float:
        """What only resembles a board has cells that are not clearly empty, O or X."""
        strangers = self.contents[:, SOMETHING_ELSE].sum()
        if self.contents[:, X].sum() < 0.5:  # an O would not show a game, since it may be a puzzle's zero
            strangers += misplaced_numbers(self.contents[:, NUMBER], self.digits)
        return float(self.sureness.mean()) if strangers < _MOST_STRANGERS else 0

    @property
    def credit(self) -> float:
        return self.is_board * self.legibility


def corrected(reader: CellReader, image: np.ndarray, places: list[np.ndarray]) -> tuple[list[np.ndarray], list[float]]:
    """Better crossings for each place, and its chance of being a board."""
    found = _ask(reader, [(view_of(image, place), close_ups_of(image, place)) for place in places])
    corners = MIDDLE_CELL + found.corrections.numpy()
    return [to_pixels(*pair) for pair in zip(places, corners, strict=True)], found.is_board.sigmoid().tolist()


def inspect(reader: CellReader, image: np.ndarray, crossings: np.ndarray) -> Inspection:
    """Averaged over the eight mirror images, in the order of `symmetries`. Digits are read from the upright one."""
    view, close_ups = view_of(image, crossings), close_ups_of(image, crossings)
    # A mirror moves the close-ups (row, col, y, x) among the cells, and mirrors each in itself.
    flips = [
        (np.flip(view, axes), np.flip(close_ups, (*axes, *(2 + axis for axis in axes))))
        for axes in ((), (0,), (1,), (0, 1))
    ]
    found = _ask(reader, flips + [(whole.swapaxes(0, 1), parts.transpose(1, 0, 3, 2, 4)) for whole, parts in flips])
    contents = np.take_along_axis(found.contents.softmax(2).numpy(), symmetries(3, 3).argsort(axis=1)[..., None], 1)
    is_board, digits = float(found.is_board.sigmoid().mean()), found.digits[0].softmax(1).numpy()
    return Inspection(crossings, is_board, given_the_numbering(contents.mean(axis=0), digits), digits)


def given_the_numbering(contents: np.ndarray, digits: np.ndarray) -> np.ndarray:
    """The chances `contents` (9, 5), knowing that a board's numbers mostly stand in order.

    A small 6 is much like an O, but among numbers in order, the cell where 6 belongs more likely holds the 6.
    This is Bayes' rule over the known numberings and one more hypothesis, that any digit may stand anywhere.
    """
    own_digits = np.array([digits[range(9), [int(digit) for digit in numbering]] for numbering in NUMBERINGS])
    # The network takes a number to be any of ten digits. A numbering allows one, which is then ten times as likely.
    likelihood_ratios = np.vstack([10 * own_digits, np.ones(9)])  # (hypothesis, cell)
    joint = np.tile(contents, (len(likelihood_ratios), 1, 1))  # (hypothesis, cell, content)
    joint[:, :, NUMBER] *= likelihood_ratios
    fit_by_cell = joint.sum(axis=2, keepdims=True).clip(1e-12)
    fit = fit_by_cell.prod(axis=1, keepdims=True)  # (hypothesis, 1, 1); all are equally likely beforehand
    return (joint / fit_by_cell * fit).sum(axis=0) / fit.sum()


@torch.no_grad()
def _ask(reader: CellReader, looks: list[tuple[np.ndarray, np.ndarray]]) -> CellOutputs:
    return reader(*(torch.from_numpy(np.stack(parts)) for parts in zip(*looks, strict=True)))
