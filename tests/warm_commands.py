"""Commands that go through the server of warm_python.py."""

import os
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import ENV

SCRIPTS = Path(sys.executable).parent
SERVER = str(Path(__file__).with_name("warm_python.py"))


@contextmanager
def warm_commands():
    """A folder with `python`, `dvc`, `tictac` and `dask`. It stays empty on any system but Linux."""
    with TemporaryDirectory() as folder:  # a socket's path must be short
        if not hasattr(os, "pidfd_open"):
            yield folder
            return
        address, python = f"{folder}/socket", shlex.quote(sys.executable)
        ask = f"{python} -S {shlex.quote(SERVER)} ask {address}"
        scripts = {
            "python": f'[ "$1" = -m ] && exec {ask} "$@"\nexec {python} "$@"',
            "dvc": f'exec {ask} -m dvc "$@"',
            **{name: f'exec {ask} {shlex.quote(str(SCRIPTS / name))} "$@"' for name in ("tictac", "dask")},
        }
        for name, script in scripts.items():
            Path(folder, name).write_text(f"#!/bin/sh\n{script}\n")
            Path(folder, name).chmod(0o755)
        with subprocess.Popen([sys.executable, SERVER, "serve", address], env=ENV, stdout=subprocess.PIPE) as server:
            server.stdout.readline()
            yield folder
            server.kill()
