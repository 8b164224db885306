"""Setting up, keeping old settings, and sharing results."""

import json
import shutil
import sys

import pytest

from stages import params
from stages.check import SECTIONS
from stages.upgrade import NEW_SECTIONS, add_missing_sections
from tests.pipeline.clones import commit, make_clone, stages_run
from tests.support import ROOT, run
from tictac.core.settings import validate
from tictac.deep.learner import DqnSettings
from tictac.generalist.training import GeneralistSettings

RELEASED = (ROOT / "tests/release_1/params.yaml").read_bytes()


@pytest.mark.parametrize(
    "old",
    [
        RELEASED,
        RELEASED.replace(b"seed: 0", b"# Mine \xc3\xa9\nseed: 7  # lucky?\nnotes: {a: 1e-4}").rstrip(),
        b"\xef\xbb\xbf" + RELEASED.replace(b"\n", b"\r\n"),
    ],
    ids=["released", "edited", "windows"],
)
def test_old_settings_gain_the_new_sections_and_lose_nothing(tmp_path, capsys, old):
    (path := tmp_path / "params.yaml").write_bytes(old)
    added = {"own": {}, "dqn": DqnSettings().model_dump(), "generalist": GeneralistSettings().model_dump()}
    for _ in range(2):
        add_missing_sections(path)
    assert path.read_bytes().startswith(old) and params.parse(path) == params.parse(old) | added
    assert capsys.readouterr().out.count("from an earlier release: own") == 1


def test_a_file_that_cannot_be_appended_to_is_left_alone(tmp_path, capsys):
    (path := tmp_path / "params.yaml").write_text(old := json.dumps(params.parse(RELEASED)))
    add_missing_sections(path)
    assert path.read_text() == old and "own: {}" in capsys.readouterr().err


def test_every_new_section_is_added_as_it_stands_in_params_yaml():
    today = (ROOT / "params.yaml").read_text("utf-8")
    assert set(params.parse(today)) - set(params.parse(RELEASED)) == set(NEW_SECTIONS)
    assert all(text in today for text in NEW_SECTIONS.values())


def test_a_key_that_the_first_release_lacked_changes_nothing_by_default():
    old = params.parse(RELEASED)
    sections = {key: validate(key, old[key], kind) for key, kind in SECTIONS.items() if isinstance(old.get(key), dict)}
    added = {key: value for each in sections.values() for key, value in each if key not in each.model_fields_set}
    speed = {"adam_beta2": 0.999, "soft_start": False, "late": None}
    assert added == speed | {"stop_rule": "no_new_best", "stop_at": None, "softmax_twice": False}
    assert [[phase.name for phase in sections[name].phases()] for name in ("cnn", "resnet")] == [
        ["all"],
        ["head", "all"],
    ]


def test_one_stage_is_shared_between_two_clones(tmp_path):
    """The manual's commands, while the lock names outputs that neither clone has ever had."""
    mine, theirs, origin = make_clone(tmp_path / "mine"), tmp_path / "theirs", tmp_path / "origin"
    run("dvc", "remote", "add", "--default", "store", tmp_path / "store", cwd=mine)
    run("dvc", "repro", "label", cwd=mine)  # with the first release's params.yaml
    commit(mine)
    run("git", "clone", "--quiet", "--bare", mine, origin, cwd=tmp_path)
    run("git", "remote", "add", "origin", origin, cwd=mine)
    run("dvc", "push", "--run-cache", cwd=mine)
    labels = (mine / "data/labels.csv").read_text()
    run("dvc", "exp", "run", "label", "--name", "true", "-S", "label.method=minimax", cwd=mine)
    true_labels = (mine / "data/labels.csv").read_text()
    run("dvc", "exp", "push", "origin", "true", cwd=mine)

    run("git", "clone", "--quiet", origin, theirs, cwd=tmp_path)
    run("dvc", "pull", "--allow-missing", cwd=theirs)
    assert (theirs / "data/labels.csv").read_text() == labels != true_labels
    assert not stages_run(run("dvc", "repro", "label", cwd=theirs))
    run("dvc", "exp", "pull", "origin", "true", cwd=theirs)
    run(sys.executable, "-m", "workflow.apply", "true", cwd=theirs)
    assert (theirs / "data/labels.csv").read_text() == true_labels
    for clone in (mine, theirs):
        run("sh", "-c", "git restore . && dvc checkout --allow-missing", cwd=clone)
        assert (clone / "data/labels.csv").read_text() == labels and not run("git", "status", "-s", cwd=clone).stdout


# Debian's and Colab's Python: `venv` leaves an environment without pip, and fails.
WITHOUT_ENSUREPIP = """#!/bin/sh
case "$*" in
  "-m venv .venv") {python} -m venv --without-pip .venv; exit 1 ;;
  "-m pip "*) [ -e stand-in ] && cp -r stand-in $(echo .venv/lib/*/site-packages)/pip ;;
  *) exec {python} "$@" ;;
esac
"""


def test_a_failed_setup_can_be_repeated(tmp_path):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (python := tmp_path / "python").write_text(WITHOUT_ENSUREPIP.format(python=sys.executable))
    python.chmod(0o755)
    done = run("make", "setup", f"PYTHON={python}", cwd=tmp_path, check=False)
    assert done.returncode and "install python3-venv" in done.stderr and (tmp_path / ".venv/bin/python").exists()
    (tmp_path / "stand-in").mkdir()  # a pip that installs nothing, so that the test needs no network
    (tmp_path / "stand-in/__main__.py").write_text("import sys; print('pip', *sys.argv[1:])")
    assert "\npip install --constraint" in run("make", "setup", f"PYTHON={python}", cwd=tmp_path).stdout
    assert (tmp_path / ".venv/.installed").exists()
