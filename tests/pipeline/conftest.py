import os
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support import ENV


@pytest.fixture(scope="module")
def warm_python():
    """Puts warm_python.py on the PATH as `python` and `dvc`, for a file's tests. The other files start them cold."""
    if not hasattr(os, "pidfd_open"):  # only Linux has it
        yield
        return
    script = str(Path(__file__).with_name("warm_python.py"))
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:  # a socket's path must be short
        address, python = f"{folder}/socket", shlex.quote(sys.executable)
        ask = f"{python} -S {shlex.quote(script)} ask {address}"
        Path(folder, "python").write_text(f'#!/bin/sh\n[ "$1" = -m ] && exec {ask} "$@"\nexec {python} "$@"\n')
        Path(folder, "dvc").write_text(f'#!/bin/sh\nexec {ask} -m dvc "$@"\n')
        for name in ("python", "dvc"):
            Path(folder, name).chmod(0o755)
        with subprocess.Popen([sys.executable, script, "serve", address], env=ENV, stdout=subprocess.PIPE) as server:
            server.stdout.readline()
            patch.setitem(ENV, "PATH", f"{folder}{os.pathsep}{ENV['PATH']}")
            yield
            server.kill()
