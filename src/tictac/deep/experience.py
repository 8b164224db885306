"""Games that a network plays against itself."""

from collections.abc import Callable

import numpy as np
import torch

from tictac.agents.player import AGENT
from tictac.deep.replay import Moves
from tictac.game.board import EMPTY, OPEN, Shape, encode, outcomes, swap_sides


def play_itself(
    shape: Shape, values_of: Callable[[np.ndarray], np.ndarray], epsilons: np.ndarray, rng: np.random.Generator
) -> Moves:
    """One game per epsilon, which is that game's chance of a random move. A move made in several is kept once."""
    boards, plies = np.zeros((len(epsilons), shape.cells), np.uint8), []
    while len(boards):
        exploring = rng.random(len(boards)) < epsilons
        scores = rng.random(boards.shape)  # all that an exploring game goes by; in the others it breaks ties
        scores[~exploring] = values_of(boards[~exploring]) + 1e-4 * scores[~exploring]
        cells = np.where(boards == EMPTY, scores, -np.inf).argmax(axis=1)

        after = boards.copy()
        after[np.arange(len(boards)), cells] = AGENT
        results = outcomes(shape, after)
        # One network plays both sides, so the marks swap to give the next mover's view.
        ply = boards, cells, (results == AGENT).astype(np.float32), results != OPEN, swap_sides(after)
        _, distinct = np.unique(encode(boards) * shape.cells + cells, return_index=True)
        plies.append([column[distinct] for column in ply])
        boards, epsilons = swap_sides(after)[results == OPEN], epsilons[results == OPEN]
    return Moves(*(torch.as_tensor(np.concatenate(column)) for column in zip(*plies, strict=True)))
