"""The package, installed apart from the checkout and run in an empty folder."""

import json
import shutil
import sys
import sysconfig
import tomllib
import venv
from importlib import metadata

import httpx
import pytest
from packaging.requirements import Requirement

from tests.app.conftest import serving
from tests.photo.pictures import BOARD, drawing
from tests.pipeline.clones import copy_compiled_code, make_clone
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
        ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--no-compile"],
    )
    run(python, "-m", "pip", "install", *options, source, cwd=empty)
    copy_compiled_code(packages / "tictac")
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


def test_the_light_install_needs_only_what_it_declares(tmp_path):
    command, empty = install(tmp_path, f"git+{make_clone(tmp_path / 'clone').as_uri()}#subdirectory=lite")
    # In the place of the whole borrowed environment, it gets only the libraries that it asks for.
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").unlink()
    declared = tomllib.loads((ROOT / "lite/pyproject.toml").read_text())["project"]["dependencies"]
    waiting, megabytes = list(map(Requirement, declared)), 0
    while waiting:
        library = metadata.distribution(waiting.pop().name)
        if new := {file.parts[0] for file in library.files} - {"..", *(path.name for path in packages.iterdir())}:
            for name in new:
                (packages / name).symlink_to(library.locate_file(name))
            megabytes += sum(file.locate().stat().st_size for file in library.files if file.locate().exists()) / 1e6
            needs = map(Requirement, library.requires or [])
            waiting += [need for need in needs if not need.marker or need.marker.evaluate({"extra": ""})]
    assert megabytes < 470  # the manual promises 500, and pip and setuptools take 25

    (empty / "class").mkdir()
    shutil.copy(ROOT / "examples/starter.py", empty / "class")
    assert "starter.py" in run(command, "grade", "class", "--out", "out", "--trust", cwd=empty).stdout
    assert "perfect" in run(command, "tournament", "qlearn", "perfect", cwd=empty).stdout
    assert "X to move" in run(command, "judge", "xo./.x./..o", cwd=empty).stdout
    program = "import gymnasium, tictac.api; gymnasium.make('tictac.envs:TicTac-v0', observe='image').reset()"
    run(command.with_name("python"), "-c", f"{program}; tictac.envs.aec_env().reset()", cwd=empty)
    drawing().save(empty / "board.jpg")
    assert "keeps the draw" in run(command, "explain", "alphazero", "X...O....", cwd=empty).stdout
    with serving(command, empty) as address:
        asked = {"board": "." * 36, "size": "6x6x4", "agent": "alphazero"}
        assert httpx.post(f"{address}/api/move", json=asked, timeout=120, trust_env=False).is_success
    for arguments in (["rate", "dqn"], ["judge", "board.jpg"], ["sweep", "-S", "seed=1"]):
        (line,) = run(command, *arguments, cwd=empty, check=False).stderr.splitlines()
        assert "which the light install leaves out" in line
