"""Setting up, keeping old settings, and sharing results."""

import json
import re
import shutil
import sys

import pytest

from stages.support.sections import SECTIONS
from tests.pipeline.clones import commit, make_clone, stages_run
from tests.support import ROOT, run
from tictac.core.errors import InputError
from tictac.core.settings import validate
from tictac.project.params_file import flatten, parse, refuse_decimal_commas, value_at
from tictac.project.upgrade import NEW_KEYS, NEW_SECTIONS, upgrade_file, upgraded

RELEASED = (ROOT / "tests/release_1/params.yaml").read_bytes()


@pytest.mark.parametrize(
    "old",
    [
        RELEASED,
        RELEASED.replace(b"seed: 0", b"# Mine \xc3\xa9\nseed: 7  # lucky?\nnotes: {a: 1e-4}").rstrip(),
        b"\xef\xbb\xbf" + RELEASED.replace(b"\n", b"\r\n"),
        json.dumps(parse(RELEASED)).encode(),
        RELEASED + b"own:\n",
    ],
    ids=["released", "edited", "windows", "braces", "a bare own"],
)
def test_old_settings_gain_the_new_sections_and_lose_nothing(tmp_path, capsys, old):
    (path := tmp_path / "params.yaml").write_bytes(old)
    added = parse("".join(NEW_SECTIONS.values()))
    for _ in range(2):
        upgrade_file(path)
    new = parse(path)
    assert flatten(new) == flatten(parse(old) | added) | flatten(NEW_KEYS) and new["own"] == {}
    assert set(re.findall(rb"#.*", old)) <= set(re.findall(rb"#.*", path.read_bytes()))
    assert capsys.readouterr().out.count("Added the settings") == 1


@pytest.mark.parametrize("weights", ["[0,05, 0,9, 0,05]", "[0,5; 0,5]", "[0,05,0,95]", "[1, 0,5]", "[10,000, 40,000]"])
def test_decimal_commas_are_not_taken_for_more_numbers(weights):
    with pytest.raises(InputError, match="tiles = .* look like decimal marks"):
        refuse_decimal_commas(f"heatmap:\n  tiles: {weights}", "params.yaml")
    for plain in ("[0,1,4,4,1,0]", "[0,0.05, 0.9]", "[1,1,1,\n 1,1,1]", "[[1,2], [3,4]]", f"[1] # a: {weights}"):
        refuse_decimal_commas(f"tiles: {plain}", "params.yaml")


def test_every_new_section_is_added_as_it_stands_in_params_yaml():
    today = (ROOT / "params.yaml").read_text("utf-8")
    assert set(parse(today)) - set(parse(RELEASED)) == set(NEW_SECTIONS)
    assert all(text in today for text in NEW_SECTIONS.values()) and upgraded(today) == today


def test_a_key_that_the_first_release_lacked_changes_nothing_by_default():
    old = parse(upgraded(RELEASED.decode()))
    sections = {key: validate(key, old[key], kind) for key, kind in SECTIONS.items() if isinstance(old.get(key), dict)}
    speed = {"adam_beta2": 0.999, "soft_start": False, "late": None}
    kept = speed | {"stop_rule": "no_new_best", "stop_at": None, "softmax_twice": False}
    for name in ("cnn", "resnet", "effnet", "thinker", "unseen", "player"):
        assert sections[name].model_dump(include=set(kept)) == kept
    assert all(field.is_required() for each in sections.values() for field in type(each).model_fields.values())
    assert [[phase.name for phase in sections[name].phases()] for name in ("cnn", "resnet")] == [
        ["all"],
        ["head", "all"],
    ]


def test_the_second_releases_settings_keep_their_meaning_even_with_keys_left_out():
    old = (ROOT / "tests/release_2/params.yaml").read_text("utf-8")
    shortened = re.sub(r"(?ms)^dqn:.*", "dqn: {epochs: 3}\ngeneralist: {}\n", old)
    new = parse(upgraded(shortened))
    assert flatten(parse(old) | {"dqn": parse(old)["dqn"] | {"epochs": 3}}).items() <= flatten(new).items()
    assert all(validate(key, value_at(new, key), kind) is not None for key, kind in SECTIONS.items())


def test_one_stage_is_shared_between_two_clones(tmp_path, warm_python):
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
    assert stages_run(run("dvc", "repro", "label", cwd=theirs)) == {"fingerprint"}
    run("dvc", "exp", "pull", "origin", "true", cwd=theirs)
    run("python", "-m", "workflow.apply", "true", cwd=theirs)
    assert (theirs / "data/labels.csv").read_text() == true_labels
    for clone in (mine, theirs):
        run("python", "-m", "workflow.restore", cwd=clone)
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
