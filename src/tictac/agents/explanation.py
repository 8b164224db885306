"""What a player thinks of each move in one position, beside the truth."""

from dataclasses import dataclass

import numpy as np

from tictac.agents.mistakes import RESULTS
from tictac.agents.player import Player, after_each_move
from tictac.core.errors import InputError
from tictac.game.board import EMPTY, side_to_move
from tictac.game.distance import solved_distances
from tictac.game.judgement import Judgement, x_first
from tictac.game.solver import solved, worth_to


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


def open_board(judgement: Judgement) -> np.ndarray:
    """The board (1, cells) as players expect it, if there is a move to make."""
    if judgement.to_move is None or judgement.first is None:
        raise InputError(f"{judgement.board}: {judgement.problem or 'the game is over'}")
    return x_first(judgement.board, judgement.first)


def explain(player: Player, judgement: Judgement) -> Explanation:
    board, (positions, labels) = open_board(judgement), solved(player.shape)
    (weights,), (values,), (learned,) = player.weights(board), player.values(board), player.learned(board)
    (after,) = positions.ids(after_each_move(board, side_to_move(board)))
    worths, distances = worth_to(side_to_move(board), labels[after]), solved_distances(player.shape)[after]
    moves = tuple(
        MoveValue(
            cell,
            value=None if np.isnan(values[cell]) else float(values[cell]),
            learned=bool(learned[cell]),
            chance=float(weights[cell] / weights.sum()),
            result=RESULTS[worths[cell]],
            moves_to_end=int(distances[cell]) + 1,
        )
        for cell in np.flatnonzero(board[0] == EMPTY).tolist()
    )
    to_move = str(judgement.to_move)
    return Explanation(judgement.board, to_move, player.scale, moves, judgement.best_moves, judgement.quickest_moves)
