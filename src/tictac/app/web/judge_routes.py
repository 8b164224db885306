"""What the Judge tab asks. No upload is kept."""

import base64
import io
from dataclasses import asdict
from functools import partial
from tempfile import TemporaryFile
from typing import Annotated, Any, BinaryIO

import numpy as np
from fastapi import APIRouter, Query, Request

from tictac.app.judging.pictures import read_picture, vision_opinion
from tictac.app.web.play_routes import Position, winning_cells
from tictac.app.web.queues import WorkQueue
from tictac.game.game import CLASSIC
from tictac.game.notation import parse_board
from tictac.photo.overlay import grid_lines, label_places
from tictac.photo.reader import Reading
from tictac.solver.judgement import judge_board

MOST_PICTURES, MOST_BOARDS = 40, 200  # that may wait
_PREVIEW_SIDE = 1000
# These decoders hold three or four copies of a picture, which at the usual limit would take the server past 2 GB.
_MAX_MEGAPIXELS = {"WEBP": 70, "HEIF": 70, "AVIF": 70}


def judge_routes() -> APIRouter:
    # Decoding may take over a gigabyte. So pictures wait their turn on disk, and one thread reuses its memory for all.
    pictures, boards = WorkQueue("pictures", 1, MOST_PICTURES), WorkQueue("boards", 1, MOST_BOARDS)
    router = APIRouter(prefix="/api")

    @router.post("/judge")
    async def judge(position: Position) -> dict[str, Any]:
        return await boards.run(partial(_judge, parse_board(position.board), position.first))

    @router.post("/read")
    async def read(request: Request, name: Annotated[str, Query(max_length=1000)] = "the upload") -> dict[str, Any]:
        """The body is the picture's file, and `name` is for messages."""
        with pictures.place(), TemporaryFile() as upload:
            async for chunk in request.stream():
                upload.write(chunk)
            upload.seek(0)
            return await pictures.run_in_place(partial(_read, upload, name))

    return router


def _judge(board: str, first: str) -> dict[str, Any]:
    judgement = judge_board(board, first)
    opinion = vision_opinion(judgement)
    vision = opinion._asdict() if opinion else None
    return {**asdict(judgement), "winning_cells": winning_cells(board, CLASSIC), "vision": vision}


def _read(upload: BinaryIO, name: str) -> dict[str, Any]:
    picture, reading = read_picture(upload, name, _MAX_MEGAPIXELS)
    answer = {**_shown(reading, picture.size), "boards": [_shown(each, picture.size) for each in reading.boards]}
    # Sent back, because most browsers cannot show HEIC.
    picture.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
    preview = io.BytesIO()
    picture.save(preview, "JPEG", quality=85)
    address = f"data:image/jpeg;base64,{base64.b64encode(preview.getvalue()).decode()}"
    return {**answer, "picture": address, "size": picture.size, "crowded": reading.is_crowded}


def _shown(reading: Reading, size: tuple[int, int]) -> dict[str, Any]:
    answer: dict[str, Any] = {key: getattr(reading, key) for key in ("board", "confidence", "sure", "doubtful_cells")}
    if reading.crossings is not None:  # as shares of the picture's width and height
        answer["grid"] = np.divide(grid_lines(reading.crossings), size).tolist()
        answer["labels"] = np.divide(label_places(reading.crossings), size).tolist()
    return answer
