"""The numbers that programs print in a board's empty cells."""

import numpy as np

NUMBERINGS = ("123456789", "012345678", "789456123")


def misplaced_numbers(is_number: np.ndarray, digits: np.ndarray) -> float:
    """How many cells are expected to hold a number that is not their own, under the numbering that fits best.

    `is_number` (9,) is each cell's chance of holding a digit, and `digits` (9, 10) the chance of each if it does.
    """
    own = (digits[range(9), [int(digit) for digit in numbering]] for numbering in NUMBERINGS)
    return min(float(is_number @ (1 - chances)) for chances in own)
