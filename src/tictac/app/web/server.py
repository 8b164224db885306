"""The web page and its routes. Every request carries its whole game, and nothing is kept."""

import asyncio
import base64
import io
import mimetypes
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated, Any, BinaryIO, Literal

import numpy as np
from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field
from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from tictac.agents.loading import NAMES, load_player
from tictac.app.commands.explain import in_words
from tictac.app.judging.pictures import read_picture, vision_opinion
from tictac.core.errors import InputError
from tictac.examiner.explanation import explain
from tictac.game.game import CLASSIC
from tictac.game.notation import parse_board
from tictac.photo.overlay import grid_lines, label_places
from tictac.photo.reader import Reading
from tictac.solver.judgement import judge_board

MAX_UPLOAD_MEGABYTES = 50
_PREVIEW_SIDE = 1000
# These decoders hold three or four copies of a picture, which at the usual limit would take the server past 2 GB.
_MAX_MEGAPIXELS = {"WEBP": 70, "HEIF": 70}

# Python takes these from the registry on Windows, where they are often wrong, and a browser then runs no script.
for _type, _ending in (("text/javascript", ".js"), ("text/css", ".css"), ("text/html", ".html")):
    mimetypes.add_type(_type, _ending)


class Position(BaseModel, extra="forbid"):
    board: str = Field(max_length=512)
    first: Literal["X", "O"] = "X"


class MoveRequest(Position, extra="forbid"):
    agent: str = Field(max_length=64)


class _Page(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Content-Security-Policy"] = "default-src 'self'; img-src 'self' data:"
        response.headers["Cache-Control"] = "no-cache"  # or an upgrade would mix old scripts with new ones
        return response


class _LimitBodies:
    """Only a picture may be large, since any other body is held in memory."""

    def __init__(self, app: ASGIApp) -> None:
        self.pictures = RequestBodyLimitMiddleware(app, max_body_size=MAX_UPLOAD_MEGABYTES * 10**6)
        self.others = RequestBodyLimitMiddleware(app, max_body_size=10**6)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self.pictures if scope.get("path") == "/api/read" else self.others)(scope, receive, send)


class _RefuseOtherSites:
    """A browser lets any site post a plain body here, but always says which site it was."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope) if scope["type"] == "http" else Headers()
        is_foreign = headers.get("origin") not in (None, f"http://{headers.get('host')}")
        answer = JSONResponse({"detail": "this server answers its own page only"}, 403) if is_foreign else self.app
        await answer(scope, receive, send)


app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from the network
app.add_middleware(_LimitBodies)
app.add_middleware(_RefuseOtherSites)
app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
# Decoding may take over a gigabyte. So pictures wait their turn on disk, and one thread reuses its memory for all.
_one_at_a_time = ThreadPoolExecutor(1)


@app.exception_handler(InputError)
def _refuse(_: Request, error: InputError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 400)


@app.exception_handler(RequestValidationError)
def _refuse_malformed(_: Request, failure: RequestValidationError) -> JSONResponse:
    error = failure.errors()[0]
    return JSONResponse({"detail": f"{'.'.join(map(str, error['loc']))}: {error['msg']}"}, 422)


@app.exception_handler(ClientDisconnect)
def _nobody_is_listening(_: Request, __: ClientDisconnect) -> Response:
    return Response(status_code=400)


@app.post("/api/judge")
def judge(position: Position) -> dict[str, Any]:
    judgement = judge_board(parse_board(position.board), position.first)
    board, opinion = judgement.board, vision_opinion(judgement)
    won = [line for line in CLASSIC.lines if {board[cell] for cell in line} in ({"X"}, {"O"})]
    winning_cells = sorted({cell for line in won for cell in line})
    return {**asdict(judgement), "winning_cells": winning_cells, "vision": opinion._asdict() if opinion else None}


@app.post("/api/move")
def move(asked: MoveRequest) -> dict[str, Any]:
    """The agent's move for the side whose turn it is, its value of each cell, and what to make of those."""
    if asked.agent not in NAMES:
        raise InputError(f"agent should be one of {', '.join(NAMES)}")
    explanation = explain(load_player(asked.agent, CLASSIC), parse_board(asked.board), asked.first)
    values = {each.cell: each.value for each in explanation.moves}
    return {
        "move": random.choice([each.cell for each in explanation.moves if each.chance]),
        "values": [values.get(cell) for cell in range(CLASSIC.cells)],
        "explanation": asdict(in_words(explanation)),
    }


@app.post("/api/read")
async def read(request: Request, name: Annotated[str, Query(max_length=1000)] = "the upload") -> dict[str, Any]:
    """The body is the picture's file, and `name` is for messages."""
    with TemporaryFile() as upload:
        async for chunk in request.stream():
            upload.write(chunk)
        upload.seek(0)
        return await asyncio.wrap_future(_one_at_a_time.submit(_read, upload, name))


def _read(upload: BinaryIO, name: str) -> dict[str, Any]:
    picture, reading = read_picture(upload, name, _MAX_MEGAPIXELS)
    answer = {**_shown(reading, picture.size), "boards": [_shown(each, picture.size) for each in reading.boards]}
    # Sent back, because most browsers cannot show HEIC.
    picture.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
    picture.save(preview := io.BytesIO(), "JPEG", quality=85)
    address = f"data:image/jpeg;base64,{base64.b64encode(preview.getvalue()).decode()}"
    return {**answer, "picture": address, "size": picture.size}


def _shown(reading: Reading, size: tuple[int, int]) -> dict[str, Any]:
    answer: dict[str, Any] = {key: getattr(reading, key) for key in ("board", "confidence", "sure", "doubtful_cells")}
    if reading.crossings is not None:  # as shares of the picture's width and height
        answer["grid"] = np.divide(grid_lines(reading.crossings), size).tolist()
        answer["labels"] = np.divide(label_places(reading.crossings), size).tolist()
    return answer


app.mount("/", _Page(directory=Path(__file__).parent / "page", html=True))
