"""Who is winning on a board that a person brings, whichever side began."""

from dataclasses import dataclass, field

import numpy as np

from tictac.game.board import CLASSIC, OPEN, SYMBOLS, O, Shape, X, count_marks, from_text, has_line, swap_sides
from tictac.game.distance import quickest_moves, solved_distances
from tictac.game.solver import optimal_moves, solved


@dataclass(frozen=True)
class Judgement:
    board: str
    first: str | None = None  # the side that began; None if no game leads here
    to_move: str | None = None  # None once the game is over
    verdict: str | None = None  # "X", "O" or "draw" under perfect play; None if no game leads here
    best_moves: tuple[int, ...] = ()  # all that keep the verdict
    problem: str | None = None  # why no game leads here
    # These follow from the rest, so a comparison leaves them out.
    quickest_moves: tuple[int, ...] = field(default=(), compare=False)  # the quickest wins, or the slowest losses
    moves_to_end: int | None = field(default=None, compare=False)  # of both sides, if they play those


def x_first(board: str, first: str) -> np.ndarray:
    """The board (1, cells) with its sides named so that X began, which is how players expect it."""
    return from_text(board) if first == "X" else swap_sides(from_text(board))


def verdict_name(label: int, first: str) -> str:
    """The label of a board from `x_first`, under the sides' own names again."""
    return ("draw", _other(first), first)[label]


def judge_board(board: str, first: str, shape: Shape = CLASSIC) -> Judgement:
    """`first` is believed only where the marks leave open who began."""
    xs, os = board.count("X"), board.count("O")
    winners = [SYMBOLS[side] for side in (X, O) if has_line(shape, from_text(board), side)[0]]
    if abs(xs - os) > 1:
        return Judgement(board, problem=f"X has {xs} marks and O has {os}, but the sides take turns")
    if len(winners) == 2:
        return Judgement(board, problem="both sides have a line, but a game ends at the first")
    if xs != os:
        first = "X" if xs > os else "O"
    elif winners:
        first = _other(winners[0])

    positions, labels = solved(shape)
    ids = positions.ids(x_first(board, first))
    if ids[0] < 0 and (winners[0] == first) == (xs != os):  # the winner did move last, as only a larger board allows
        return Judgement(board, problem=f"{winners[0]} has lines that no one move completes, but a game ends at one")
    if ids[0] < 0:
        return Judgement(board, problem=f"{winners[0]} has a line, but {_other(winners[0])} moved after that")
    verdict = verdict_name(labels[ids[0]], first)
    if positions.outcomes[ids[0]] != OPEN:
        return Judgement(board, first, verdict=verdict, moves_to_end=0)
    (moves,) = positions.moves_from(ids, int(count_marks(from_text(board))[0]))
    distances = solved_distances(shape)
    return Judgement(
        board,
        first,
        to_move=first if xs == os else _other(first),
        verdict=verdict,
        best_moves=cells_of(optimal_moves(moves, labels)),
        quickest_moves=cells_of(quickest_moves(moves, labels, distances)),
        moves_to_end=int(distances[ids[0]]),
    )


def cells_of(mask: np.ndarray) -> tuple[int, ...]:
    return tuple(np.flatnonzero(mask).tolist())


def _other(side: str) -> str:
    return "O" if side == "X" else "X"
