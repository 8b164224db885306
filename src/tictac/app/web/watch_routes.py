"""What the Watch tab asks: the saved tournaments that the server was given, and any game as text."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tictac.app.web.opponents import short_name
from tictac.app.web.play_routes import REVIEW_SECONDS, review_solver, shape_of, size_of, winning_cells
from tictac.app.web.queues import WorkQueue
from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.examiner.game_review import review_record
from tictac.game.board import OPEN, SYMBOLS, TIE, outcomes, to_text
from tictac.game.notation import parse_size
from tictac.game.records import Record, as_sgf, names_its_board, parse_game_record
from tictac.matches.saved import SavedTournament
from tictac.solver.judgement import verdict_name


class GameText(BaseModel, extra="forbid"):
    text: str = Field(max_length=100_000)
    size: str = Field("3x3x3", max_length=20)  # unless the text names its board


class GamesRequest(BaseModel, extra="forbid"):
    tournament: int = Field(ge=0)  # its index among those on offer
    agent: int = Field(ge=0)  # its row of the standings


def watch_routes(tournaments: Sequence[SavedTournament], reviews: WorkQueue) -> APIRouter:
    """The folders are read at each request, so a tournament that is still being played can be followed."""
    router = APIRouter(prefix="/api")
    for saved in tournaments:
        if not saved.game.in_a_row:
            raise InputError(f"{saved.folder} is of {saved.game}, and the page shows only flat grids")

    @router.post("/tournaments")
    def standings() -> dict[str, Any]:
        return {
            "tournaments": [
                {"name": printable(each.folder.resolve().name), "standings": _standings(each)} for each in tournaments
            ]
        }

    @router.post("/games")
    def games(asked: GamesRequest) -> dict[str, Any]:
        if asked.tournament >= len(tournaments) or asked.agent >= len(_agents(tournaments[asked.tournament])):
            raise InputError("there is no such tournament, or no such agent in it")
        return {"games": _games_of(tournaments[asked.tournament], asked.agent)}

    @router.post("/record")
    def record(asked: GameText) -> dict[str, Any]:
        return _shown(_read(asked))

    @router.post("/lost")
    async def lost(asked: GameText) -> dict[str, Any]:
        return await reviews.run(partial(_review, _read(asked)))

    return router


def _agents(saved: SavedTournament) -> list[str]:
    """The best first, once there are standings."""
    return saved.standings()["agent"].tolist() or list(saved.settings["agents"])


def _standings(saved: SavedTournament) -> list[dict[str, Any]]:
    agents, rows = _agents(saved), saved.standings().fillna("").to_dict("records")
    return [{**(rows[index] if rows else {}), "agent": short_name(agent, agents)} for index, agent in enumerate(agents)]


def _games_of(saved: SavedTournament, index: int) -> list[dict[str, Any]]:
    """Each as SGF. Why a game was forfeited stays here, since that may quote a student's code."""
    agents, found = _agents(saved), []
    for fixture, played in sorted(saved.games().items()):
        if agents[index] in (fixture.first, fixture.second):
            first, second = (short_name(name, agents) for name in (fixture.first, fixture.second))
            text = as_sgf(saved.record_of(fixture, played)._replace(players=(first, second)), played.result, "")
            winner = None if played.result == TIE else SYMBOLS[played.result]
            found.append({"opening": fixture.opening + 1, "players": [first, second], "winner": winner, "text": text})
    return found


def _read(asked: GameText) -> Record:
    record = parse_game_record(asked.text, None if names_its_board(asked.text) else parse_size(asked.size))
    if not record.game.in_a_row:
        raise InputError(f"the page shows only flat grids, and not {record.game}")
    return record


def _shown(record: Record) -> dict[str, Any]:
    last = record.boards()[-1:]
    result = int(outcomes(record.game, last)[0])
    return {
        "size": size_of(record.game),
        "shape": shape_of(record.game),
        "moves": record.moves,
        "players": record.players,
        "verdict": None if result == OPEN else verdict_name(result, "X"),
        "forfeited_by": record.forfeited_by and SYMBOLS[record.forfeited_by],
        "winning_cells": winning_cells(str(to_text(last[0])), record.game),
    }


def _review(record: Record) -> dict[str, Any]:
    return asdict(review_record(record, REVIEW_SECONDS, review_solver(record.game)))
