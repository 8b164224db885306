"""The web page and its routes. Every request carries its whole game, and nothing is kept."""

import base64
import io
import random
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import numpy as np
from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from tictac.app.looking import read_picture, vision_opinion
from tictac.core.errors import InputError
from tictac.game.board import CLASSIC, lines
from tictac.game.judgement import judge_board, x_first
from tictac.game.notation import parse_board
from tictac.photo.overlay import grid_lines, label_places
from tictac.players.loading import NAMES, load_player

MAX_UPLOAD_MEGABYTES = 50
_PREVIEW_SIDE = 1000


class Position(BaseModel, extra="forbid"):
    board: str = Field(max_length=512)
    first: Literal["X", "O"] = "X"


class Question(Position, extra="forbid"):
    agent: str = Field(max_length=64)


app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from the network
app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_UPLOAD_MEGABYTES * 10**6)
app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
_readers = CapacityLimiter(2)  # a large picture takes hundreds of megabytes to decode


@app.middleware("http")
async def _keep_to_this_server(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    response = await answer(request)
    response.headers["Content-Security-Policy"] = "default-src 'self'; img-src 'self' data:"
    return response


@app.exception_handler(InputError)
def _refuse(_: Request, error: InputError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 400)


@app.exception_handler(RequestValidationError)
def _refuse_malformed(_: Request, failure: RequestValidationError) -> JSONResponse:
    error = failure.errors()[0]
    return JSONResponse({"detail": f"{'.'.join(map(str, error['loc']))}: {error['msg']}"}, 422)


@app.post("/api/judge")
def judge(position: Position) -> dict[str, Any]:
    judgement = judge_board(parse_board(position.board), position.first)
    board, opinion = judgement.board, vision_opinion(judgement)
    won = [line for line in lines(CLASSIC).tolist() if {board[cell] for cell in line} in ({"X"}, {"O"})]
    winning_cells = sorted({cell for line in won for cell in line})
    return {**asdict(judgement), "winning_cells": winning_cells, "vision": opinion._asdict() if opinion else None}


@app.post("/api/move")
def move(question: Question) -> dict[str, Any]:
    """The agent's move for the side whose turn it is, and its value of each cell."""
    if question.agent not in NAMES:
        raise InputError(f"agent should be one of {', '.join(NAMES)}")
    judgement = judge_board(parse_board(question.board), question.first)
    if judgement.to_move is None or judgement.first is None:
        raise InputError(judgement.problem or "the game is over")
    player, board = load_player(question.agent), x_first(judgement.board, judgement.first)
    values = np.where(board == 0, player.values(board), np.nan)[0].tolist()
    return {
        "move": random.choice(np.flatnonzero(player.choices(board)).tolist()),
        "values": [None if np.isnan(value) else value for value in values],
    }


@app.post("/api/read")
async def read(request: Request) -> dict[str, Any]:
    """The body is the picture's file."""
    return await to_thread.run_sync(_read, await request.body(), limiter=_readers)


def _read(upload: bytes) -> dict[str, Any]:
    picture, reading = read_picture(io.BytesIO(upload), "the upload")
    answer: dict[str, Any] = {key: getattr(reading, key) for key in ("board", "confidence", "sure", "doubtful_cells")}
    if reading.crossings is not None:  # as shares of the picture's width and height
        answer["grid"] = (grid_lines(reading.crossings) / picture.size).tolist()
        answer["labels"] = (label_places(reading.crossings) / picture.size).tolist()
    # Sent back, because most browsers cannot show HEIC.
    picture.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
    picture.save(preview := io.BytesIO(), "JPEG", quality=85)
    return {**answer, "picture": f"data:image/jpeg;base64,{base64.b64encode(preview.getvalue()).decode()}"}


app.mount("/", StaticFiles(directory=Path(__file__).parent / "page", html=True))
