"""What a player thinks of each move in one position, beside the truth."""

from dataclasses import dataclass

import numpy as np

from tictac.agents.player import Player
from tictac.core.errors import InputError
from tictac.game.board import EMPTY, play
from tictac.solver.choice import solver_for
from tictac.solver.interface import RESULT_NAMES
from tictac.solver.judgement import Judgement, x_first


@dataclass(frozen=True)
class MoveValue:
    cell: int
    value: float | None  # the agent's, on its own scale; None if it has none
    learned: bool  # False if the value is only what it started with
    chance: float  # that the agent makes this move
    result: str  # "win", "draw" or "loss" for the mover, under perfect play from there
    moves_to_end: int  # of both sides, counting this one


@dataclass(frozen=True)
class Explanation:
    board: str
    to_move: str
    scale: str  # what the agent's values mean
    moves: tuple[MoveValue, ...]  # one per empty cell
    best_moves: tuple[int, ...]
    quickest_moves: tuple[int, ...]
    cols: int = 3  # of the board

    def _repr_html_(self) -> str:
        from tictac.examiner.html import explanation_as_html

        return explanation_as_html(self)


def open_board(judgement: Judgement) -> np.ndarray:
    """The board (1, cells) as players expect it, if there is a move to make."""
    if judgement.to_move is None or judgement.first is None:
        raise InputError(f"{judgement.board}: {judgement.problem or 'the game is over'}")
    return x_first(judgement.board, judgement.first)


def explain(player: Player, judgement: Judgement) -> Explanation:
    board, solver = open_board(judgement), solver_for(player.game)
    (weights,), (values,), (learned,) = player.weights(board), player.values(board), player.learned(board)
    (results,), free = solver.move_results(board), np.flatnonzero(board[0] == EMPTY)
    distances = solver.moves_to_end(play(board.repeat(len(free), 0), free))
    moves = tuple(
        MoveValue(
            cell,
            value=None if np.isnan(values[cell]) else float(values[cell]),
            learned=bool(learned[cell]),
            chance=float(weights[cell] / weights.sum()),
            result=RESULT_NAMES[results[cell]],
            moves_to_end=distance + 1,
        )
        for cell, distance in zip(free.tolist(), distances.tolist(), strict=True)
    )
    to_move = str(judgement.to_move)
    return Explanation(
        judgement.board, to_move, player.scale, moves, judgement.best_moves, judgement.quickest_moves, player.game.cols
    )
