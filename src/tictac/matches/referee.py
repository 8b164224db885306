"""One game between two players, in which a late move, a crash or an illegal move loses."""

import math
from typing import NamedTuple

import numpy as np

from tictac.agents.player import FORFEIT, Player, UsersPlayer, start_game
from tictac.agents.user_code.answers import AgentError
from tictac.agents.user_code.submission import Submission
from tictac.core.clock import work_seconds
from tictac.game.board import OPEN, TIE, O, X, empty_boards, outcomes, play, side_to_move, to_text
from tictac.game.records import Record

GRACE = 0.1  # seconds past its limit, as a worker allows a file


class Played(NamedTuple):
    moves: tuple[int, ...]  # with those of the opening
    result: int  # X, O or TIE
    forfeit: str | None = None  # what the loser did, if the game ended so
    seconds: tuple[float, float] = (0, 0)  # that X and O took

    def points_of(self, side: int) -> float:
        return 0.5 if self.result == TIE else float(self.result == side)

    def is_forfeited_by(self, side: int) -> bool:
        return self.forfeit is not None and self.result != side


def warm_up(player: Player) -> None:
    """Loading a network and compiling a search are no part of a move."""
    if not isinstance(player, UsersPlayer):
        player.within(0.01).act(empty_boards(player.game), np.random.default_rng(0))


def play_game(x: Player, o: Player, opening: tuple[int, ...], seed: int, limit: float = math.inf) -> Played:
    """`limit` is in seconds for a move. A file's own worker holds it to that."""
    rng, players, seconds = np.random.default_rng(seed), {X: x, O: o}, {X: 0.0, O: 0.0}
    moves, board = list(opening), Record(x.game, opening).boards()[-1:]
    side = X
    try:
        for side in (X, O):
            start_game(players[side], int(rng.integers(2**32)))
        while outcomes(x.game, board)[0] == OPEN:
            side, began = int(side_to_move(board)[0]), work_seconds()
            cell = _move(players[side], board, rng)
            taken = work_seconds() - began
            seconds[side] += taken
            if taken > limit + GRACE and not isinstance(players[side], Submission):
                raise AgentError(f"on {to_text(board[0])} it took {taken:.2f} s, and the limit is {limit:g} s")
            moves.append(cell)
            board = play(board, np.array([cell]))
    except AgentError as error:
        return Played(tuple(moves), X + O - side, str(error), (seconds[X], seconds[O]))
    return Played(tuple(moves), int(outcomes(x.game, board)[0]), None, (seconds[X], seconds[O]))


def _move(player: Player, board: np.ndarray, rng: np.random.Generator) -> int:
    try:
        (cell,) = player.act(board, rng).tolist()
    except Exception as error:
        if isinstance(error, AgentError) or not isinstance(player, UsersPlayer):
            raise
        raise AgentError(f"on {to_text(board[0])} it crashed: {type(error).__name__}: {error}") from error
    if cell == FORFEIT:
        raise AgentError(getattr(player, "failure", None) or f"on {to_text(board[0])} it failed")
    return int(cell)
