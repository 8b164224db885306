"""What the server refuses before any route sees it."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tictac.examiner.html import page, paragraph

MAX_UPLOAD_MEGABYTES = 50
_NO_KEY = "This server needs its key, which is new at each start. Scan its QR code, or open the whole link it printed"


class LimitBodies:
    """Only a picture may be large, since any other body is held in memory."""

    def __init__(self, app: ASGIApp) -> None:
        self.pictures = RequestBodyLimitMiddleware(app, max_body_size=MAX_UPLOAD_MEGABYTES * 10**6)
        self.others = RequestBodyLimitMiddleware(app, max_body_size=10**6)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self.pictures if scope.get("path") == "/api/read" else self.others)(scope, receive, send)


class RefuseOtherSites:
    """A browser lets any site post a plain body here, but always says which site it was."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        is_foreign = headers.get("origin") not in (None, f"http://{headers.get('host')}")
        answer = JSONResponse({"detail": "this server answers its own page only"}, 403) if is_foreign else self.app
        await answer(scope, receive, send)


class RequireKey:
    """The key comes as `?key=`, and from then on in a cookie, which the page's scripts and styles need."""

    def __init__(self, app: ASGIApp, key: str) -> None:
        self.app, self.key = app, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A browser keeps one cookie of each name for all the ports of a host.
        connection, cookie = HTTPConnection(scope), f"tictac-key-{scope['server'][1]}"

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append(
                    "Set-Cookie", f"{cookie}={self.key}; Path=/; HttpOnly; SameSite=Lax"
                )
            await send(message)

        if self._fits(connection.query_params.get("key", "")):
            await self.app(scope, receive, send_with_cookie)
        elif self._fits(connection.cookies.get(cookie, "")):
            await self.app(scope, receive, send)
        elif scope["path"].startswith("/api/"):
            await JSONResponse({"detail": _NO_KEY}, 403)(scope, receive, send)
        else:
            await HTMLResponse(page("tictac", paragraph(f"{_NO_KEY}.")), 403)(scope, receive, send)

    def _fits(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self.key.encode())
