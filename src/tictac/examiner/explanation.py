"""What a player thinks of each move in one position, beside the truth."""

from dataclasses import dataclass

import numpy as np

from tictac.agents.player import Player, UsersPlayer
from tictac.examiner.html import explanation_as_html
from tictac.game.board import EMPTY, play
from tictac.solver.interface import RESULT_NAMES, UNKNOWN, Solver
from tictac.solver.judgement import cells_of, judge_board, judge_by_the_rules, open_position, timed_solver

EXPLAINING_SECONDS = 3.0


@dataclass(frozen=True)
class MoveValue:
    cell: int
    value: float | None  # the agent's, on its own scale; None if it has none
    learned: bool  # False if the value is only what it started with
    chance: float  # that the agent makes this move
    result: str  # "win", "draw" or "loss" for the mover, under perfect play from there; or "unknown"
    moves_to_end: int | None  # of both sides, counting this one; None where a search cannot tell
    visits: int | None = None  # by the agent's own search, if it has one


@dataclass(frozen=True)
class Explanation:
    board: str
    to_move: str
    scale: str  # what the agent's values mean
    moves: tuple[MoveValue, ...]  # one per empty cell
    best_moves: tuple[int, ...]
    quickest_moves: tuple[int, ...]
    cols: int = 3  # of the board
    has_values: bool = True  # False for code that only names its moves, or gives their chances

    def _repr_html_(self) -> str:
        return explanation_as_html(self)


def explain(player: Player, text: str, first: str = "X", seconds: float = EXPLAINING_SECONDS) -> Explanation:
    """`text` is a board such as XO..X...O. A search gets `seconds` for it, and as many for its moves."""
    board = open_position(text, first, player.game)
    if isinstance(player, UsersPlayer):
        player.weights(board)  # which refuses code that picks at random, since one answer would not show its policy
    return explain_one_answer(player, text, first, timed_solver(player.game, seconds))


def explain_one_answer(player: Player, text: str, first: str, solver: Solver | None) -> Explanation:
    """The player is asked once. Without a solver, the result of every move is unknown."""
    game, board = player.game, open_position(text, first, player.game)
    (weights,), (values,), (learned,), visits, has_values = player.evaluate(board)
    solver = solver and solver.narrowed_to(board)
    judgement = judge_board(text, first, game, solver) if solver else judge_by_the_rules(text, first, game)
    free, (results, distances) = np.flatnonzero(board[0] == EMPTY), np.full((2, game.cells), UNKNOWN)
    if solver:
        (results,) = solver.move_results(board)
        known = free[results[free] != UNKNOWN]
        distances[known] = solver.moves_to_end(play(board.repeat(len(known), 0), known))
    moves = tuple(
        MoveValue(
            cell,
            value=None if np.isnan(values[cell]) else float(values[cell]),
            learned=bool(learned[cell]),
            chance=float(weights[cell] / weights.sum()),
            result=RESULT_NAMES[results[cell]],
            moves_to_end=None if distances[cell] == UNKNOWN else int(distances[cell]) + 1,
            visits=None if visits is None else int(visits[0, cell]),
        )
        for cell in free.tolist()
    )
    best_moves = cells_of(results == results.max()) if judgement.best_moves else ()
    to_move = str(judgement.to_move)
    return Explanation(
        judgement.board, to_move, player.scale, moves, best_moves, judgement.quickest_moves, game.cols, has_values
    )
