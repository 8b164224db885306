"""Positions from games that look like people's, for boards whose positions cannot all be listed."""

from collections.abc import Iterator

import numpy as np

from tictac.game.board import (
    EMPTY,
    OPEN,
    count_marks,
    draw_cells,
    empty_boards,
    moves_needed,
    outcomes,
    play,
    side_to_move,
    swap_sides,
)
from tictac.game.game import Game
from tictac.game.symmetry import automorphisms

_CARELESS = 0.15  # the chance that a move is any empty cell
_GAMES_AT_ONCE, _MANY_LINES = 256, 400


def urgency(game: Game, boards: np.ndarray) -> np.ndarray:
    """For each empty cell, a whole number that grows with its lines, fourfold for each mark that one side has on them.

    A line of the mover's counts double, and one that needs a single mark outweighs all others.
    """
    movers, per_line = side_to_move(boards), 0.0
    for sides, weight in ((movers, 2), (swap_sides(movers), 1)):
        needed = moves_needed(game, boards, sides)
        per_line += np.select(
            [needed == 1, needed > 1], [weight**12 * 2.0**20, weight * 4.0 ** (6 - needed.clip(2, 6))]
        )
    return (per_line @ game.on_line + 1) * (boards == EMPTY)


def plausible_positions(game: Game, count: int, rng: np.random.Generator) -> np.ndarray:
    return np.array(list(plausible_boards(game, count, rng)))


def plausible_boards(game: Game, count: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Up to `count` boards in a random order, of which none is a mirror image of another. Some are finished.

    Each game gives at most four, since the positions of one game are much alike.
    """
    orders, seen = automorphisms(game), set[bytes]()
    games = _GAMES_AT_ONCE if len(game.lines) <= _MANY_LINES else _GAMES_AT_ONCE // 16  # so that the first come soon
    while True:
        before = len(seen)
        for board in _from_some_games(game, games, rng):
            name = min(board[order].tobytes() for order in orders)
            if name not in seen:
                seen.add(name)
                yield board
            if len(seen) == count:
                return
        if len(seen) == before:  # a small game has no more
            return


def _from_some_games(game: Game, games: int, rng: np.random.Generator) -> np.ndarray:
    boards, turns = empty_boards(game, games), np.full((games, game.cells), game.cells)
    going_on = np.arange(games)
    for turn in range(game.cells):
        weights = urgency(game, boards[going_on]) ** 2
        weights = np.where(rng.random((len(going_on), 1)) < _CARELESS, weights > 0, weights)
        cells = draw_cells(weights, rng)
        boards[going_on], turns[going_on, cells] = play(boards[going_on], cells), turn
        going_on = going_on[outcomes(game, boards[going_on]) == OPEN]
        if not len(going_on):
            break
    lengths = rng.integers(count_marks(boards) + 1, size=(4, games))  # how much of each game is kept
    return rng.permutation((boards * (turns < lengths[..., None])).reshape(-1, game.cells))
