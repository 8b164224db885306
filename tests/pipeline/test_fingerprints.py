"""What makes a stage out of date, on a copy of the real code."""

import os
import shutil
from functools import cache
from pathlib import Path

import pytest

from tests.support import ROOT, run
from tictac.core.code_hash import code_hash
from tictac.project import fingerprints
from tictac.project.fingerprints import changed_libraries, fingerprint, stage_scripts
from tictac.project.imports import ImportGraph

TRAINERS = {"train_cnn", "train_resnet", "train_effnet", "train_thinker", "train_player", "train_own"}
OTHER_LEARNERS = {
    "evaluate_unseen",
    "rl_dqn",
    "rl_alphazero",
    "start_alphazero",
    "continue_alphazero",
    "ship_alphazero",
    "train_generalist",
    "evaluate_generalist",
}
USE_NUMBA = {"rl_qlearn", "rl_td", "rl_td_sweep", "rl_selfplay", "rl_dqn", "rl_alphazero", "check"}
USE_NUMBA |= {"start_alphazero", "continue_alphazero", "ship_alphazero"}
USE_NUMBA |= {"label", "evaluate_generalist", "rate_players", "render_test"}  # in the proof search
PHOTO = {"train_finder", "train_cell_reader", "calibrate_reader"}
READ_PHOTOS = PHOTO | {"render_test"}  # for test_images.folder
USE_TORCH = TRAINERS | READ_PHOTOS | OTHER_LEARNERS
USE_TORCH |= {"check", "evaluate", "evaluate_fresh", "test", "test_own", "rate_players"}

# Syntax whose tree differs between versions of Python.
AWKWARD = '''
"""A docstring."""
class Empty:
    """Only a docstring."""
async def run(a, /, b=None, *c, d: int = 0, **e) -> None:
    match a:
        case {"k": [1, *_]} | None: return f"{a!r:>{d}} {b=} {c:.2f}" "é×\\N{MINUS SIGN}" f"{{}}{e}" f""
    return {**e, 0: ...}, b"\\x00", 1e-4, 2j, lambda: (yield)
'''


@pytest.fixture
def tree(tmp_path):
    for name in ("src", "stages", "own"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("shipped", "__pycache__"))
    return tmp_path


@cache
def fingerprints_of(root):
    imports = ImportGraph(root)
    return {
        stage: fingerprint(script, imports) for stage, script in stage_scripts(root).items() if stage != "fingerprint"
    }


def changed_by(tree, name, old, new):
    text = (tree / name).read_text("utf-8")
    assert old in text
    (tree / name).write_text(text.replace(old, new, 1), "utf-8")
    return {stage for stage, taken in fingerprints_of(tree).items() if taken != fingerprints_of(ROOT)[stage]}


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("src/tictac/core/errors.py", "class InputError", "# A comment.\n\n\nclass InputError"),
        ("src/tictac/core/errors.py", "A bad setting", "Some bad setting"),
        ("src/tictac/vision/__init__.py", "Networks", "Nets"),
        ("src/tictac/vision/trainer.py", "np.ones(3, np.float32)", "np.ones(\n3,\nnp.float32,\n)"),
        ("src/tictac/app/web/judge_routes.py", "quality=85", "quality=80"),
        ("src/tictac/training/run.py", "try a lower rate", "lower {key}"),
        ("src/tictac/dataset/render.py", "should be a list of weights", "should list weights"),
        ("src/tictac/core/settings.py", "unknown key", "no such key"),
        ("src/tictac/project/params_file.py", "len(each) > 1", "len(each) > 2"),
    ],
)
def test_what_a_stage_does_not_run_changes_nothing(tree, name, old, new):
    assert not changed_by(tree, name, old, new)


@pytest.mark.parametrize(
    ("name", "old", "new", "stages"),
    [
        ("src/tictac/vision/trainer.py", "np.ones(3", "2 * np.ones(3", TRAINERS | {"evaluate_unseen", "check"}),
        ("src/tictac/training/run.py", "+ 0.5", "+ 0.4", TRAINERS | PHOTO | OTHER_LEARNERS | {"check"}),
        ("src/tictac/learners/td.py", "< 0.5", "< 0.4", {"rl_td", "rl_td_sweep"}),
        ("src/tictac/photo/__init__.py", '"""', 'print()\n"""', READ_PHOTOS),
    ],
)
def test_what_a_stage_runs_changes_it_and_no_other(tree, name, old, new, stages):
    assert changed_by(tree, name, old, new) == stages


@pytest.mark.parametrize(
    ("library", "stages"),
    [
        ("fastapi", set()),
        ("dvc", set()),
        ("opencv-python-headless", READ_PHOTOS),
        ("llvmlite", USE_NUMBA),
        ("matplotlib", {"report"} | PHOTO),  # the scenes use its fonts
        ("sympy", USE_TORCH),  # which torch needs
    ],
)
def test_a_stage_depends_on_the_libraries_that_it_computes_with(library, stages):
    assert {stage for stage, text in fingerprints_of(ROOT).items() if f"\n{library}==" in text} == stages


@pytest.mark.parametrize(
    "statement", ["import blocks", "from own.blocks import SIZE", "def f():\n from . import blocks"]
)
def test_a_users_network_follows_the_files_that_it_imports(tree, statement):
    (mine := tree / "own/mine.py").write_text(statement)
    seen = []
    for text in ("SIZE = 1", "SIZE = 1  # one", "SIZE = True", "SIZE = ("):
        (tree / "own/blocks.py").write_text(text)
        seen.append(fingerprint(mine, ImportGraph(tree)))
    assert seen[0] == seen[1] and len(set(seen)) == 3


def test_the_version_that_is_installed_counts(tree, monkeypatch):
    taken = fingerprint(tree / "stages/rl_td.py", ImportGraph(tree))
    real = fingerprints.installed_version
    monkeypatch.setattr(fingerprints, "installed_version", lambda name: "0.1" if name == "numba" else real(name))
    assert changed_libraries(taken) == ["the library numba"]
    assert "numba==0.1\n" in fingerprint(tree / "stages/rl_td.py", ImportGraph(tree))


def test_the_hash_is_the_same_on_every_python(tmp_path):
    """The fixed value is checked on whichever Python runs the tests, and the rest on any others that are at hand."""
    (sample := tmp_path / "sample.py").write_text(AWKWARD, "utf-8")
    assert code_hash(sample) == "bdd2d8accfbfc467"
    files = [sample, *(path for name in ("src", "stages") for path in sorted((ROOT / name).rglob("*.py")))]
    program = "import sys, pathlib, code_hash; print(*(code_hash.code_hash(pathlib.Path(p)) for p in sys.argv[1:]))"
    shutil.copy(ROOT / "src/tictac/core/code_hash.py", tmp_path)
    folders = [*map(Path, os.get_exec_path()), *Path.home().glob(".pyenv/versions/*/bin")]
    for python in {path.resolve() for folder in folders for path in folder.glob("python3.1[1-9]")}:
        if not run(python, "-V", cwd=tmp_path, check=False).returncode:
            assert run(python, "-c", program, *files, cwd=tmp_path).stdout.split() == list(map(code_hash, files)), (
                python
            )
