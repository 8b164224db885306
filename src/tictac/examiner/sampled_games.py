"""Playing real games."""

import numpy as np

from tictac.agents.player import FORFEIT, Player, UsersPlayer, start_game
from tictac.core.clock import work_seconds
from tictac.examiner.progress import progress_bar
from tictac.game.board import OPEN, O, X, empty_boards, outcomes, play

_FEWEST_GAMES = 12


def play_games(x: Player, o: Player, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The results (n,), and the cells that were played (n, cells), with -1 after a game's end."""
    boards, moves = empty_boards(x.game, count), np.full((count, x.game.cells), -1, np.int16)
    going_on, results = np.arange(count), outcomes(x.game, boards)
    for turn in range(x.game.cells):
        mover, other_side = (o, X) if turn % 2 else (x, O)
        moves[going_on, turn] = cells = mover.act(boards[going_on], rng)
        results[going_on[cells == FORFEIT]] = other_side
        going_on, cells = going_on[cells != FORFEIT], cells[cells != FORFEIT]
        boards[going_on] = play(boards[going_on], cells)
        results[going_on] = outcomes(x.game, boards[going_on])
        going_on = going_on[results[going_on] == OPEN]
        if not len(going_on):
            break
    return results, moves


def play_in_turn(x: Player, o: Player, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The same, but a user's agent plays one game after the other, since it may remember the moves so far."""
    if not (isinstance(x, UsersPlayer) or isinstance(o, UsersPlayer)):
        return play_games(x, o, count, rng)
    games = []
    with progress_bar("Playing", " games", count) as bar:
        for _ in range(count):
            for player in (x, o):
                start_game(player, int(rng.integers(2**32)))
            games.append(play_games(x, o, 1, rng))
            bar.update()
    results, moves = map(np.concatenate, zip(*games, strict=True))
    return results, moves


def play_for_a_while(
    x: Player, o: Player, most: int, seconds: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """`most` games, or a half, a quarter and so on if the players are slow. A busy machine does not make them so."""
    start, batches, played = work_seconds(), [], 0
    fewest = _FEWEST_GAMES if x.game.fits_a_table else 1  # on a large board a single game can take a minute
    for total in sorted({min(most, max(most >> halvings, fewest)) for halvings in range(most.bit_length())}):
        batches.append(play_in_turn(x, o, total - played, rng))
        played = total
        if 2 * (work_seconds() - start) > seconds:  # the next batch would take as long again
            break
    results, moves = map(np.concatenate, zip(*batches, strict=True))
    return results, moves
