"""Runs a command for as long as standard input stays open: `python -m tictac.sweep.tether COMMAND...`.

A worker that is killed outright cannot stop its children. But the system then closes the pipe that it held,
and this process, which reads the other end, stops the command and all that the command started.
"""

import os
import signal
import subprocess
import sys
import threading

from tictac.core.processes import kill_descendants

_stopping = threading.Lock()


def _stop_when_abandoned() -> None:
    os.read(0, 1)  # nothing is ever written, so this returns only when the pipe closes
    with _stopping:
        kill_descendants()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the command itself, which may want to tidy up
    command = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
    threading.Thread(target=_stop_when_abandoned, daemon=True).start()
    status = command.wait()
    with _stopping:  # the command is the first to be killed, and the rest must not be spared
        sys.exit(status)
