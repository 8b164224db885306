import re
import subprocess
from contextlib import contextmanager

import pytest

from tests.support import ENV


@contextmanager
def serving(command, folder):
    with subprocess.Popen(
        [command, "serve", "--port", "0"], cwd=folder, env=ENV, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    with serving("tictac", folder) as address:
        yield address
    assert not list(folder.iterdir())
