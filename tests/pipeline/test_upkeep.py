"""Setting up, keeping old settings, and sharing results."""

import json
import re
import shutil
import sys
from pkgutil import resolve_name

import pytest

from stages.support.sections import SECTIONS
from tests.pipeline.clones import commit, make_clone, stages_run
from tests.support import ROOT, run
from tictac.core.errors import InputError
from tictac.core.settings import validate
from tictac.project.params_file import flatten, parse, refuse_decimal_commas, value_at
from tictac.project.upgrade import ADDED, upgrade_file, upgraded
from workflow.upgrade import upgraded_experiment, upgraded_table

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
    for _ in range(2):
        upgrade_file(path)
    kept = {key: value for key, value in flatten(parse(old)).items() if key not in ("score_test", "own")}
    assert flatten(parse(path)) == flatten(parse(ADDED)) | kept | {"qlearn.start_from": None}
    assert parse(path)["own"] == {}
    assert set(re.findall(rb"#.*", re.sub(rb"score_test.*", b"", old))) <= set(re.findall(rb"#.*", path.read_bytes()))
    assert capsys.readouterr().out.count("up to date") == 1


@pytest.mark.parametrize("weights", ["[0,05, 0,9, 0,05]", "[0,5; 0,5]", "[0,05,0,95]", "[1, 0,5]", "[10,000, 40,000]"])
def test_decimal_commas_are_not_taken_for_more_numbers(weights):
    with pytest.raises(InputError, match="tiles = .* look like decimal marks"):
        refuse_decimal_commas(f"heatmap:\n  tiles: {weights}", "params.yaml")
    for plain in ("[0,1,4,4,1,0]", "[0,0.05, 0.9]", "[1,1,1,\n 1,1,1]", "[[1,2], [3,4]]", f"[1] # a: {weights}"):
        refuse_decimal_commas(f"tiles: {plain}", "params.yaml")


def test_todays_settings_need_no_upgrade():
    today = (ROOT / "params.yaml").read_text("utf-8")
    assert upgraded(today) == today


def test_old_settings_of_a_large_board_still_get_true_labels_and_a_split_by_class():
    old = RELEASED.decode().replace("rows: 3, cols: 3", "rows: 5, cols: 5")
    new = flatten(parse(upgraded(old)))
    assert (new["label.method"], new["split.by"], new["positions.sampled"]) == ("minimax", "symmetry", 5478)
    chosen = upgraded(old).replace("by: symmetry", "by: image")
    assert upgraded(chosen) == chosen


def test_old_experiments_and_their_tables_name_the_stages_that_test():
    old = "# train_cnn, once\n-S seed=1 -S score_test=true\ntrain_cnn train_own@mine\n"
    assert (
        upgraded_experiment(old) == "# train_cnn, once\n-S seed=1 \ntrain_cnn test@cnn train_own@mine test_own@mine\n"
    )
    assert upgraded_experiment("-S 'score_test=false' train_cnn") == "train_cnn"
    table = "My runs\nrun;seed;params.score_test;train_cnn.test_accuracy;note\na;0;true;0,9;good\n"
    assert upgraded_table(table) == "My runs\nrun;seed;test_cnn.accuracy;note\na;0;0,9;good\n"


def test_a_key_that_the_first_release_lacked_changes_nothing_by_default():
    old = parse(upgraded(RELEASED.decode()))
    names = [key for key in SECTIONS if isinstance(old.get(key), dict) and key not in ("own", "board")]
    sections = {key: validate(key, old[key], resolve_name(SECTIONS[key])) for key in names}
    speed = {"adam_beta2": 0.999, "soft_start": False, "late": None, "muon_rate": None, "focus": 0}
    speed |= {"freeze_after": None, "skip_blocks": 0, "batch_norm": False, "dropout": None}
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
    meant = flatten(parse(old)) | {"dqn.epochs": 3, "qlearn.start_from": None}
    del meant["score_test"]
    assert meant.items() <= flatten(new).items()
    assert all(validate(key, value_at(new, key), resolve_name(kind)) is not None for key, kind in SECTIONS.items())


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
  "-m venv --clear .venv") {python} -m venv --without-pip .venv; exit 1 ;;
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


def test_setup_refuses_an_old_python_before_it_makes_anything(tmp_path):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (python := tmp_path / "python").write_text("#!/bin/sh\nexit 1\n")  # as an old one answers the check
    python.chmod(0o755)
    done = run("make", "setup", f"PYTHON={python}", cwd=tmp_path, check=False)
    assert "needs Python 3.11 or later" in done.stderr
    assert not (tmp_path / ".venv").exists()
