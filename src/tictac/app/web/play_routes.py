"""What the Play tab asks. Every request carries its whole game, and nothing is kept."""

import asyncio
import random
import re
from dataclasses import asdict, replace
from functools import partial
from typing import Any, Literal

import numpy as np
from fastapi import APIRouter, Request
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from tictac.agents.player import Player
from tictac.app.reasons import in_words
from tictac.app.web.opponents import GAMES, Opponent
from tictac.app.web.queues import WorkQueue
from tictac.core.errors import InputError
from tictac.examiner.explanation import explain_one_answer
from tictac.examiner.game_review import explain_loss, loss_in_words
from tictac.game.board import O, X
from tictac.game.cell_names import cell_names
from tictac.game.game import CLASSIC, Game
from tictac.game.notation import parse_board
from tictac.solver.choice import solver_for
from tictac.solver.interface import Budget, Solver
from tictac.solver.judgement import Judgement, judge_by_the_rules, x_first
from tictac.solver.proof_search import ProofSolver

_REVIEW_BUDGET = Budget(seconds=0.4, megabytes=40)  # for each position
REVIEW_SECONDS = 2


class Position(BaseModel, extra="forbid"):
    board: str = Field(max_length=2000)
    first: Literal["X", "O"] = "X"


class SizedPosition(Position, extra="forbid"):
    size: str = Field("3x3x3", max_length=20)


class MoveRequest(SizedPosition, extra="forbid"):
    agent: str = Field(max_length=1000)


class ReviewRequest(SizedPosition, extra="forbid"):
    moves: list[int] = Field(max_length=400)  # from `board` to the end of the game


def play_routes(opponents: dict[str, Opponent], first_game: Game, reviews: WorkQueue) -> APIRouter:
    router = APIRouter(prefix="/api")
    games = {size_of(game): game for each in (GAMES, *(other.games for other in opponents.values())) for game in each}

    def read(asked: SizedPosition) -> tuple[Game, str]:
        if asked.size not in games:
            raise InputError(f"size should be one of {', '.join(games)}")
        return games[asked.size], parse_board(asked.board, games[asked.size])

    @router.post("/options")
    async def options() -> dict[str, Any]:
        sizes = {size: shape_of(game) for size, game in games.items()}
        agents = [
            {"name": name, "about": each.about, "sizes": list(map(size_of, each.games)), "seconds": each.seconds}
            for name, each in opponents.items()
        ]
        return {"sizes": sizes, "agents": agents, "first_size": size_of(first_game)}

    @router.post("/state")
    def state(asked: SizedPosition) -> dict[str, Any]:
        game, board = read(asked)
        ruled = _by_the_rules(board, asked.first, game)
        return {"to_move": ruled.to_move, "verdict": ruled.verdict, "winning_cells": winning_cells(board, game)}

    @router.post("/move")
    async def move(asked: MoveRequest, request: Request) -> dict[str, Any]:
        game, board = read(asked)
        opponent = opponents.get(asked.agent)
        if not opponent or game not in opponent.games:
            offered = (name for name, each in opponents.items() if game in each.games)
            raise InputError(f"agent should be one of {', '.join(offered)}")
        _by_the_rules(board, asked.first, game, must_be_open=True)
        borrowed: list[Player] = []
        job = partial(agents_move, asked.agent, opponent, game, board, asked.first, borrowed)
        answer = asyncio.ensure_future(opponent.queue.run(job))
        while not (await asyncio.wait([answer], timeout=1))[0]:
            if await request.is_disconnected():  # an agent that hangs would keep its place from the other games
                answer.cancel()
                for player in borrowed:
                    await asyncio.to_thread(player.close)
                raise ClientDisconnect
        return answer.result()

    @router.post("/review")
    async def review(asked: ReviewRequest) -> dict[str, Any]:
        return await reviews.run(partial(review_game, *read(asked), asked.first, asked.moves))

    return router


def size_of(game: Game) -> str:
    return f"{game.rows}x{game.cols}x{game.in_a_row}"


def shape_of(game: Game) -> dict[str, Any]:
    return {"title": str(game), "rows": game.rows, "cols": game.cols, "names": cell_names(game)}


def winning_cells(board: str, game: Game) -> list[int]:
    marks = np.array(list(board))[game.line_cells]  # (lines, length)
    is_won = (marks == marks[:, :1]).all(axis=1) & (marks[:, 0] != ".")
    return np.unique(game.line_cells[is_won]).tolist()


def agents_move(
    name: str, opponent: Opponent, game: Game, board: str, first: str, borrowed: list[Player] | None = None
) -> dict[str, Any]:
    """`explanation` is about the move that it made, and `advice` about all that it might have made.

    `borrowed` holds the player while it thinks.
    """
    borrowed = [] if borrowed is None else borrowed
    solver = _table_solver(game)  # a search of every move would take seconds
    try:
        with opponent.borrow(game) as player:
            borrowed.append(player)
            explanation = explain_one_answer(player, board, first, solver)
            borrowed.clear()
    except InputError as error:
        problem = re.sub(r"'?[XO.]{17,}'?", "this board", str(error))  # a large one would fill a phone's screen
        raise InputError(f"{name} failed: {problem}") from None
    (taken,) = random.choices(explanation.moves, [each.chance for each in explanation.moves])
    values, names = {each.cell: each.value for each in explanation.moves}, cell_names(game)
    answer: dict[str, Any] = {"move": taken.cell, "values": [values.get(cell) for cell in range(game.cells)]}
    for key, cell in (("explanation", taken.cell), ("advice", None)):
        words = in_words(explanation, names, cell)
        answer[key] = vars(words) | {"moves": list(map(vars, words.moves))} | ({} if solver else {"comparison": ""})
    return answer


def review_game(game: Game, start: str, first: str, moves: list[int]) -> dict[str, Any]:
    boards, movers = [start], []
    for cell in moves:
        board = boards[-1]
        movers.append(str(_by_the_rules(board, first, game, must_be_open=True).to_move))
        if not 0 <= cell < game.cells or board[cell] != ".":
            raise InputError(f"moves: {cell} is no empty cell of {board}")
        boards.append(board[:cell] + movers[-1] + board[cell + 1 :])
    end = _by_the_rules(boards[-1], first, game)
    if end.verdict not in ("X", "O"):
        raise InputError("moves: nobody has won after these")
    solver = review_solver(game)
    with solver.at_most(REVIEW_SECONDS):
        found = explain_loss(solver, x_first(start, str(end.first)), moves, loser=O if end.verdict == end.first else X)
    if not found:
        return {"words": "The game was lost before it began."}
    earlier_moves = game.cells - start.count(".")  # a game may have been taken up in the middle
    words = loss_in_words(
        replace(found, index=earlier_moves + found.index), movers[found.index], moves[found.index], game
    )
    if found.had == "loss" and earlier_moves > 1:
        words = f"With perfect play {movers[found.index]} had already lost the position that this game began from."
    return {**asdict(found), "board": boards[found.index], "move": moves[found.index], "words": words}


def review_solver(game: Game) -> Solver:
    return _table_solver(game) or ProofSolver(game, _REVIEW_BUDGET)


def _table_solver(game: Game) -> Solver | None:
    """The table of a larger board would take too long to make, and too much memory."""
    return solver_for(game) if game.cells <= CLASSIC.cells else None


def _by_the_rules(board: str, first: str, game: Game, must_be_open: bool = False) -> Judgement:
    ruled = judge_by_the_rules(board, first, game)
    if ruled.problem or (must_be_open and not ruled.to_move):
        raise InputError(f"{board}: {ruled.problem or 'the game is over'}")
    return ruled
