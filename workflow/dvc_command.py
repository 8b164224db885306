"""Using DVC from this Python, whether or not its environment is activated."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dvc.exceptions import DvcException
from dvc.repo import Repo

from tictac.core.errors import InputError

DVC = [sys.executable, "-m", "dvc"]


def environment(**changes: str) -> dict[str, str]:
    """Stages run whichever `python` PATH gives, so this one comes first."""
    return {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", **changes}


@contextmanager
def opened_repo() -> Iterator[Repo]:
    """The project, with DVC's complaints as one line."""
    try:
        with Repo() as repo:
            yield repo
    except DvcException as error:
        raise InputError(" ".join(f"{error} {error.__cause__ or ''}".split())) from None
