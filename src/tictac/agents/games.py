"""Real games against a random opponent."""

from collections.abc import Iterator

import numpy as np

from tictac.agents.policy import Policy
from tictac.game.board import OPEN
from tictac.game.positions import CHUNK


def play_games(
    policy: Policy, seat: int, games: int, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Batches of results (n,) and of the cells played (n, cells), with -1 after a game's end."""
    positions = policy.positions
    for start in range(0, games, CHUNK):
        ids = np.zeros(min(CHUNK, games - start), int)
        cells = np.full((len(ids), positions.shape.cells), -1)
        for marks in range(positions.shape.cells):
            going = positions.outcomes[ids] == OPEN
            for moves in positions.moves_from(ids, marks):  # at most one chunk
                # Of uniform numbers each raised to 1 / weight, the largest falls to a move as often as its weight says.
                with np.errstate(divide="ignore"):
                    draws = np.log(rng.random(moves.legal.shape)) / policy.against_random(moves, seat)
                chosen = draws.argmax(axis=1)
                cells[going, marks] = chosen
                ids[going] = moves.children[np.arange(len(chosen)), chosen]
        yield positions.outcomes[ids], cells
