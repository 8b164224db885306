"""Following every game that two players can play, a move at a time.

Games that reach the same position go on as one, which is what makes this quick: tic-tac-toe has 255,168 games, but
only 5,478 positions. Each player is asked only about positions that can arise, and the solver is not asked at all.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tictac.agents.player import Player, RandomPlayer, as_chances
from tictac.core.clock import work_seconds
from tictac.examiner.progress import progress_bar
from tictac.game.board import OPEN, O, X, board_keys, empty_boards, outcomes, play

SEATS = {"first": X, "second": O}
_BATCH, _SLOW_BATCH = 1 << 15, 1 << 12  # positions at a time
_MOST_BYTES = 5 * 10**8  # of one layer of a bounded walk
_BATCH_BYTES = 1 << 23  # for the boards after their moves


class Reached(NamedTuple):
    """Different positions with the same number of marks, in the order of their `first_games`."""

    boards: np.ndarray  # (n, cells)
    chances: np.ndarray  # (n,) that a game passes through the position
    ways: np.ndarray  # (n,) how many different games lead to it
    first_games: np.ndarray  # (n, marks) the cells of the first of those games, in dictionary order

    def take(self, rows: np.ndarray | slice) -> "Reached":
        return Reached(*(column[rows] for column in self))


class Step(NamedTuple):
    """A batch of the walk."""

    mover: int
    ended: Reached
    results: np.ndarray  # of `ended`: X, O or TIE
    going_on: Reached
    move_chances: np.ndarray  # (n, cells): the mover's, in each position of `going_on`


def walk(x: Player, o: Player, paced: bool = False) -> Iterator[Step]:
    """From the empty board on, by rising number of marks. A `paced` walk yields about every second, or oftener."""
    with progress_bar("Following every game", " positions") as bar:
        for step in _steps(x, o, paced):
            bar.update(len(step.going_on.boards))
            yield step


def _steps(x: Player, o: Player, paced: bool) -> Iterator[Step]:
    game, pace = x.game, {X: 1, O: 1}  # how many boards each player has shown that it can answer in good time
    layer = Reached(empty_boards(game), np.ones(1), np.ones(1), np.zeros((1, 0), np.min_scalar_type(game.cells)))
    while len(layer.boards):
        mover, player = (O, o) if layer.first_games.shape[1] % 2 else (X, x)
        following, start = [], 0
        while start < len(layer.boards):
            size = min(
                _SLOW_BATCH if player.is_slow else _BATCH,
                _BATCH_BYTES // game.cells**2,
                pace[mover] if paced else _BATCH,
            )
            batch, start, began = layer.take(slice(start, start + size)), start + size, work_seconds()
            results = outcomes(game, batch.boards)
            is_open = results == OPEN
            going_on = batch.take(is_open)
            weights = player.weights(going_on.boards) if is_open.any() else np.zeros((0, game.cells))
            if len(going_on.boards) > size // 2 and work_seconds() - began < 0.5:
                pace[mover] = 2 * size
            move_chances, has_a_move = as_chances(weights), weights.any(axis=1)
            if not has_a_move.all():  # a forfeit ends those games
                results[np.flatnonzero(is_open)[~has_a_move]] = X + O - mover
                is_open = results == OPEN
                going_on, move_chances = batch.take(is_open), move_chances[has_a_move]
            yield Step(mover, batch.take(~is_open), results[~is_open], going_on, move_chances)
            following.append(_merged(_after_moves(going_on, move_chances)))
        layer = (
            following[0]
            if len(following) == 1
            else _merged(Reached(*map(np.concatenate, zip(*following, strict=True))))
        )


def walk_against_any(player: Player, seat: int) -> Iterator[Step]:
    """A random opponent may make any move, so its games are those of every opponent."""
    return walk(*seated(player, seat, RandomPlayer(player.game)))


def seated(player: Player, seat: int, opponent: Player) -> tuple[Player, Player]:
    """X, and then O."""
    return (player, opponent) if seat == X else (opponent, player)


def _after_moves(reached: Reached, move_chances: np.ndarray) -> Reached:
    rows, cells = np.nonzero(move_chances)
    boards, chances, ways, games = reached.take(rows)
    longer_games = np.column_stack([games, cells.astype(games.dtype)])
    return Reached(play(boards, cells), chances * move_chances[rows, cells], ways, longer_games)


def _merged(reached: Reached) -> Reached:
    """A row for each position, where it first occurs, with the chances and the ways of all its rows added up."""
    _, first, position_of_row = np.unique(board_keys(reached.boards), return_index=True, return_inverse=True)
    order = np.argsort(first)
    chances, ways = (np.bincount(position_of_row, each)[order] for each in (reached.chances, reached.ways))
    return Reached(reached.boards[first[order]], chances, ways, reached.first_games[first[order]])


def bounded(steps: Iterator[Step], seconds: float, positions: float = math.inf) -> Iterator[Step]:
    """Raises TimeoutError past either limit, or when the positions after one more move would not fit in memory."""
    deadline, marks, held = work_seconds() + seconds, 0, 0
    for step in steps:
        yield step
        boards, games = step.going_on.boards, step.going_on.first_games
        held = (held if games.shape[1] == marks else 0) + np.count_nonzero(step.move_chances) * (boards.shape[1] + 50)
        marks = games.shape[1]
        positions -= len(boards)
        if held > _MOST_BYTES or positions < 0 or work_seconds() > deadline:
            raise TimeoutError
