"""Playing real games, many at once."""

import numpy as np

from tictac.agents.player import Player
from tictac.game.board import OPEN, empty_boards, outcomes, play


def play_games(x: Player, o: Player, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The results (n,), and the cells that were played (n, cells), with -1 after a game's end."""
    boards, moves = empty_boards(x.game, count), np.full((count, x.game.cells), -1, np.int16)
    going_on = np.arange(count)
    for turn in range(x.game.cells):
        moves[going_on, turn] = cells = (o if turn % 2 else x).act(boards[going_on], rng)
        boards[going_on] = play(boards[going_on], cells)
        if not len(going_on := going_on[outcomes(x.game, boards[going_on]) == OPEN]):
            break
    return outcomes(x.game, boards), moves
