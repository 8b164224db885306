"""Who is winning on a board that a person brings, whichever side began."""

import math
import time
from dataclasses import dataclass

import numpy as np

from tictac.core.clock import checked_seconds
from tictac.core.errors import InputError
from tictac.game.board import EMPTY, OPEN, SYMBOLS, O, X, from_text, has_line, outcomes, play, side_to_move, swap_sides
from tictac.game.game import CLASSIC, Game
from tictac.solver.choice import solver_for
from tictac.solver.interface import UNKNOWN, Budget, Solver, label_of

SECONDS = 10.0  # for a search, unless its user says otherwise
_SHARE_FOR_MOVES = 0.3  # of those seconds, at most


@dataclass(frozen=True)
class Judgement:
    board: str
    first: str | None = None  # the side that began; None if no game leads here
    to_move: str | None = None  # None once the game is over
    verdict: str | None = None  # "X", "O" or "draw" under perfect play; None if there is a `problem`
    best_moves: tuple[int, ...] = ()  # all that are proved to keep the verdict
    problem: str | None = None  # why no game leads here, or that the search ran out
    quickest_moves: tuple[int, ...] = ()  # the quickest wins, or the slowest losses
    moves_to_end: int | None = None  # of both sides, if they play those; None where a search cannot tell
    undecided_moves: tuple[int, ...] = ()  # those whose result a search left unknown


def x_first(board: str, first: str) -> np.ndarray:
    """The board (1, cells) with its sides named so that X began, which is how players expect it."""
    return from_text(board) if first == "X" else swap_sides(from_text(board))


def verdict_name(label: int, first: str) -> str:
    """The label of a board from `x_first`, under the sides' own names again."""
    return ("draw", _other(first), first)[label]


def judge_by_the_rules(board: str, first: str, game: Game) -> Judgement:
    """Whose turn it is, or how the game ended. `first` is believed only where the marks leave open who began."""
    first, problem = _who_began(board, first, game)
    if problem:
        return Judgement(board, problem=problem)
    boards = x_first(board, first)
    outcome = int(outcomes(game, boards)[0])
    if outcome != OPEN:
        return Judgement(board, first, verdict=verdict_name(outcome, first), moves_to_end=0)
    return Judgement(board, first, to_move=first if side_to_move(boards)[0] == X else _other(first))


def judge_board(board: str, first: str, game: Game = CLASSIC, solver: Solver | None = None) -> Judgement:
    """That, and the result of an open game under perfect play."""
    ruled = judge_by_the_rules(board, first, game)
    to_move = ruled.to_move
    if not to_move:
        return ruled

    first = str(ruled.first)
    boards = x_first(board, first)
    solver, start = (solver or timed_solver(game)).narrowed_to(boards), time.monotonic()
    (result,), budget, (mover,) = solver.results(boards), solver.budget, side_to_move(boards)
    verdict = verdict_name(int(label_of(mover, result)), first)
    if result == UNKNOWN:
        spent = f"{budget.seconds:g} seconds" if budget.seconds else "budget"
        return Judgement(board, first, to_move, problem=f"the search ran out of its {spent}, so the result is unknown")

    for_the_moves = math.inf
    if budget.seconds:
        for_the_moves = max(0.1, min(budget.seconds - (time.monotonic() - start), _SHARE_FOR_MOVES * budget.seconds))
    with solver.at_most(for_the_moves):
        (after,) = solver.move_results(boards)
    best, quickest = np.flatnonzero(after == result), np.zeros(0, int)
    with solver.at_most(for_the_moves):
        (distance,) = solver.moves_to_end(boards)
        if distance != UNKNOWN:
            quickest = best[solver.moves_to_end(play(boards.repeat(len(best), 0), best)) == distance - 1]
    return Judgement(
        board,
        first,
        to_move,
        verdict,
        best_moves=tuple(best.tolist()),
        quickest_moves=tuple(quickest.tolist()),
        moves_to_end=None if distance == UNKNOWN else int(distance),
        undecided_moves=cells_of((after == UNKNOWN) & (boards[0] == EMPTY)),
    )


def timed_solver(game: Game, seconds: float = SECONDS) -> Solver:
    return solver_for(game, Budget(seconds=checked_seconds(seconds), megabytes=600))


def open_position(board: str, first: str, game: Game) -> np.ndarray:
    """The board (1, cells) as players expect it, if there is a move to make. No solver is asked."""
    first, problem = _who_began(board, first, game)
    if problem or outcomes(game, from_text(board))[0] != OPEN:
        raise InputError(f"{board}: {problem or 'the game is over'}")
    return x_first(board, first)


def _who_began(board: str, first: str, game: Game) -> tuple[str, str | None]:
    """And why no game leads to the board, if none does."""
    xs, os = board.count("X"), board.count("O")
    winners = [SYMBOLS[side] for side in (X, O) if has_line(game, from_text(board), side)[0]]
    if xs != os:
        first = "X" if xs > os else "O"
    elif winners:
        first = _other(winners[0])
    return first, _why_unreachable(board, winners, game)


def _why_unreachable(board: str, winners: list[str], game: Game) -> str | None:
    xs, os = board.count("X"), board.count("O")
    if abs(xs - os) > 1:
        return f"X has {xs} marks and O has {os}, but the sides take turns"
    if len(winners) == 2:
        return "both sides have a line, but a game ends at the first"
    for winner in winners:
        if board.count(winner) < board.count(_other(winner)):
            return f"{winner} has a line, but {_other(winner)} moved after that"
        whole_lines = [set(line) for line in game.lines if all(board[cell] == winner for cell in line)]
        if not set.intersection(*whole_lines):
            return f"{winner} has lines that no one move completes, but a game ends at one"
    return None


def cells_of(mask: np.ndarray) -> tuple[int, ...]:
    return tuple(np.flatnonzero(mask).tolist())


def _other(side: str) -> str:
    return "O" if side == "X" else "X"
