"""The web page and its routes, put together."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect

from tictac.app.web.guards import LimitBodies, RefuseOtherSites, RequireKey
from tictac.app.web.opponents import HAS_TORCH, Opponent
from tictac.app.web.play_routes import play_routes
from tictac.app.web.queues import BusyError, WorkQueue
from tictac.app.web.watch_routes import watch_routes
from tictac.core.errors import InputError
from tictac.game.game import CLASSIC, Game
from tictac.matches.saved import SavedTournament

MOST_REVIEWS = 20  # that may wait

# Python takes these from the registry on Windows, where they are often wrong, and a browser then runs no script.
for _type, _ending in (("text/javascript", ".js"), ("text/css", ".css"), ("text/html", ".html")):
    mimetypes.add_type(_type, _ending)


class _Page(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Content-Security-Policy"] = "default-src 'self'; img-src 'self' data:"
        response.headers["Cache-Control"] = "no-cache"  # or an upgrade would mix old scripts with new ones
        return response


def make_app(
    opponents: dict[str, Opponent],
    key: str | None,
    first_game: Game = CLASSIC,
    tournaments: Sequence[SavedTournament] = (),
) -> FastAPI:
    """Without a key it is for this computer alone."""
    app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from the network
    app.add_middleware(LimitBodies)
    app.add_middleware(RefuseOtherSites)
    if key:
        app.add_middleware(RequireKey, key=key)
    else:  # or a site could have its own name lead here, and pass for our page
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])

    @app.exception_handler(InputError)
    async def refuse(_: Request, error: InputError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 400)

    @app.exception_handler(RequestValidationError)
    async def refuse_malformed(_: Request, failure: RequestValidationError) -> JSONResponse:
        error = failure.errors()[0]
        return JSONResponse({"detail": f"{'.'.join(map(str, error['loc']))}: {error['msg']}"}, 422)

    @app.exception_handler(BusyError)
    async def refuse_for_now(_: Request, error: BusyError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 429, {"Retry-After": "2"})

    @app.exception_handler(ClientDisconnect)
    async def nobody_is_listening(_: Request, __: ClientDisconnect) -> Response:
        return Response(status_code=400)

    reviews = WorkQueue("finished games", 1, MOST_REVIEWS)
    app.include_router(play_routes(opponents, first_game, reviews))
    app.include_router(watch_routes(tournaments, reviews))
    if HAS_TORCH:
        from tictac.app.web.judge_routes import judge_routes

        app.include_router(judge_routes())
    else:

        @app.post("/api/read")
        @app.post("/api/judge")
        def lacking() -> None:
            raise InputError("Judge needs torch, which the light install leaves out")

    app.mount("/", _Page(directory=Path(__file__).parent / "page", html=True))
    return app
