"""Runs a command for as long as standard input stays open, and passes that input on to it.

A process that is killed outright cannot stop its children. But the system then closes the pipe that it held, and this
process, which reads the other end, stops the command. When the command ends, so does all that it has started.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO

from tictac.core.processes import kill_descendants

_PR_SET_CHILD_SUBREAPER = 36  # as numbered in linux/prctl.h


def tethered(command: Sequence[str]) -> list[str]:
    return python_running(__name__, *command)


def python_running(module: str, *arguments: str) -> list[str]:
    """The command that calls `main` of one of our modules, from this very copy of the package."""
    start = f"import sys; sys.path.insert(0, sys.argv.pop(1)); from {module} import main; del sys.path[0]; main()"
    # -P keeps the files beside the user from replacing our imports.
    return [sys.executable, "-P", "-c", start, str(Path(__file__).parents[2]), *arguments]


def main() -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the command itself, which may want to tidy up
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # the command's orphans become our children
    command, chunks = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, bufsize=0), SimpleQueue[bytes]()
    # Two threads, so that the end of the input is seen even while the command is not reading.
    threading.Thread(target=_read, args=(chunks,), daemon=True).start()
    threading.Thread(target=_write, args=(chunks, command.stdin), daemon=True).start()
    status = command.wait()
    _kill_all()
    os._exit(status if status >= 0 else 128 - status)


def _read(chunks: SimpleQueue[bytes]) -> None:
    while chunk := os.read(0, 1 << 16):
        chunks.put(chunk)
    _kill_all()


def _write(chunks: SimpleQueue[bytes], pipe: IO[bytes]) -> None:
    with suppress(OSError):
        while chunk := chunks.get():
            while chunk:
                chunk = chunk[pipe.write(chunk) :]


def _kill_all() -> None:
    while kill_descendants():  # one of them may have started another meanwhile
        time.sleep(0.005)
