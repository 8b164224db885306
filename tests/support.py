"""What several test files need."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from tictac.game.game import Game
from tictac.project.upgrade import upgraded

ROOT = Path(__file__).parent.parent
# Fixed, so that the known answers hold whatever is in the user's params.yaml.
POINTS = {"turn_bonus": 5, "one_mark": 5, "two_marks": 10, "margin": 5}
PARAMS = yaml.safe_load(upgraded((ROOT / "tests" / "small_params.yaml").read_text()))
ENV = {
    **os.environ,
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "HF_HUB_OFFLINE": "1",
    "OMP_NUM_THREADS": "1",
    **{f"GIT_{role}_{key}": "tests" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")},
}
ENV.pop("PYTHONPATH", None)
ENV.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of the many processes would compile our source anew
# The command as at a terminal: under a background shell it would start with Ctrl-C ignored.
INTERRUPTIBLE = [
    sys.executable,
    "-c",
    "import signal; signal.signal(2, signal.default_int_handler); from tictac.app.cli import main; main()",
]


def run(*command, cwd, check=True, typed=None):
    done = subprocess.run(command, cwd=cwd, env=ENV, input=typed, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0 or not check, done.stdout + done.stderr
    return done


def tictac(*arguments, cwd=None, check=True, typed=None):
    return run("tictac", *map(str, arguments), cwd=cwd, check=check, typed=typed)


@contextmanager
def on_the_path(folder):
    """For the commands that `run` starts."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(ENV, "PATH", f"{folder}{os.pathsep}{ENV['PATH']}")
        yield


def killed_after(epochs, checkpoint):
    from tictac.training.run import Tracking  # torch is slow to import

    def die(history):
        if len(history) == epochs:
            raise KeyboardInterrupt

    return Tracking(checkpoint, die)


def line_game(cells, lines):
    return Game.from_keys({"cells": cells, "lines": lines})
