"""Starting the web page."""

import os
import socket

import uvicorn

from tictac.app.web.server import app
from tictac.core.errors import InputError


def serve_page(port: int) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"port {port}: {os.strerror(error.errno or 0)}; choose another with --port") from None
    print(f"Open http://127.0.0.1:{listener.getsockname()[1]}/ in a browser. Ctrl-C stops the server.", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
