"""The package, installed apart from the checkout and run in an empty folder."""

import json
import sys
import sysconfig
import venv

import httpx
import pytest

from tests.app.conftest import serving
from tests.photo.pictures import BOARD, drawing
from tests.pipeline.clones import make_clone
from tests.support import ROOT, run
from tictac.agents.loading import NAMES


def install(folder, source):
    """Other packages are borrowed from this environment, which saves gigabytes and needs no network."""
    venv.create(folder / "env")
    (packages,) = folder.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (empty := folder / "empty").mkdir()
    python, options = (
        folder / "env/bin/python",
        ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"],
    )
    run(python, "-m", "pip", "install", *options, source, cwd=empty)
    assert run(python, "-c", "import tictac; print(tictac.__file__)", cwd=empty).stdout.startswith(str(packages))
    return folder / "env/bin/tictac", empty


def test_every_command_works_from_a_wheel(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    command, empty = install(tmp_path, next(tmp_path.glob("*.whl")))
    for name in NAMES:
        rating = json.loads(run(command, "rate", name, "--json", cwd=empty).stdout)
        assert sum(rating["first"][key] for key in ("win", "draw", "loss")) == pytest.approx(1)
    assert "The agent plays" in run(command, "play", cwd=empty, typed="4\n").stdout
    assert run(command, "export", "td", "--format", "td-text", cwd=empty).stdout.count(":") > 1000
    drawing().save(tmp_path / "board.jpg")
    assert json.loads(run(command, "judge", tmp_path / "board.jpg", "--json", cwd=empty).stdout)["board"] == BOARD
    assert "runs in a git clone" in run(command, "sweep", "-S", "seed=1", cwd=empty, check=False).stderr
    with serving(command, empty) as address:
        assert all(httpx.get(f"{address}/{name}", timeout=60, trust_env=False).is_success for name in ("", "main.js"))
    assert not list(empty.iterdir())


def test_installing_from_a_git_address(tmp_path):
    command, empty = install(tmp_path, f"git+{make_clone(tmp_path / 'clone').as_uri()}")
    assert json.loads(run(command, "rate", "unbeatable", "--json", cwd=empty).stdout)["second"]["beatable"] is False
