import re
import subprocess
from contextlib import contextmanager
from itertools import takewhile
from types import SimpleNamespace

import pytest

from tests.support import ENV, tictac


@contextmanager
def serving(command, folder, *arguments, printed=None):
    """Gives its link. With a key, `printed` gets the lines after that."""
    with subprocess.Popen(
        [command, "serve", "--port", "0", *arguments], cwd=folder, env=ENV, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            link = re.search(r"http://127\.0\.0\.1:\d+(/\?key=\w+)?", server.stdout.readline())[0]
            if printed is not None:
                printed += takewhile(lambda line: not line.startswith("Anyone"), server.stdout)
            yield link
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    with serving("tictac", folder) as address:
        yield address
    assert not list(folder.iterdir())


FIRST_FREE = "def move(board, side):\n    return board.index('.')\n"
CLASS = {
    "<b>ann": "def move(board, side):\n    return next(c for c in (4, 0, 2, 6, 8, 1, 3, 5, 7) if board[c] == '.')\n",
    "bob": FIRST_FREE,
    "cy": "def move(board, side):\n    return next(c for c in (1, 3, 5, 7, 8, 0, 2, 6, 4) if board[c] == '.')\n",
}
FRAGILE = """
import os, random, time
def move(board, side):
    if board == "X........":
        open("hanging", "w").close()
        time.sleep(1000)
    if board == ".X.......":
        os._exit(3)
    return random.choice([cell for cell, mark in enumerate(board) if mark == "."])
"""


@pytest.fixture(scope="session")
def classroom(tmp_path_factory):
    """A server with a key, the two leaders of a graded class, and an agent that hangs and crashes."""
    folder, printed = tmp_path_factory.mktemp("classroom"), []
    (folder / "class").mkdir()
    for name, code in CLASS.items():
        (folder / "class" / f"{name}.py").write_text(code)
    (folder / "fragile.py").write_text(FRAGILE)
    tictac("grade", "class", "--out", "grades", "--trust", cwd=folder)
    arguments = (
        "--host",
        "127.0.0.1",
        "grades",
        str(folder / "fragile.py"),
        "--leaders",
        "2",
        "--timeout",
        "3",
        "--trust",
    )
    with serving("tictac", folder, *arguments, printed=printed) as link:
        address, key = link.split("/?key=")
        yield SimpleNamespace(link=link, address=address, key=key, folder=folder, printed=printed)
