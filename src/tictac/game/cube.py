"""The symmetries of Qubic's cube."""

from itertools import permutations, product

import numpy as np

# Orders of the four places that keep opposite places opposite. One of them along all three axes keeps lines straight.
_REORDERINGS = ([0, 1, 2, 3], [1, 0, 3, 2], [0, 2, 1, 3], [1, 3, 0, 2])


def cube_symmetries() -> np.ndarray:
    """All 192 permutations of the cells that take the lines to themselves (Silver, 1967), the identity first."""
    cube = np.arange(64).reshape(4, 4, 4)
    return np.array(
        [
            cube[np.ix_(places, places, places)].transpose(axes)[::down, ::back, ::right].ravel()
            for places in _REORDERINGS
            for axes in permutations(range(3))
            for down, back, right in product((1, -1), repeat=3)
        ]
    )
