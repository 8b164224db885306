"""Every figure belongs to its settings and code, and no command loses work. With the real dvc, on quick stages."""

import io
import json
import shutil
import subprocess
import sys
import time

import pandas as pd
import pytest
from dvc.utils.hydra import apply_overrides

from tests.pipeline.clones import HEAVY, commit, edit, make_clone, stages_run
from tests.support import ENV, run, tictac
from tictac.project.git import Repository
from tictac.project.origin import Origins
from tictac.project.params_file import parse

# Two stages of a user's. The first waits while a file exists, and the second follows from it.
SCRIPTS = {
    "first": """
import pathlib, sys, time
from stages import params
if __name__ == "__main__":
    pathlib.Path("data/started").touch()
    size, weights = params.read("toy.factor", int), params.read("toy.weights", str)
    while pathlib.Path("data/wait").exists():
        time.sleep(0.02)
    pathlib.Path("data/first").write_text(str(size * int(pathlib.Path(weights).read_text())))
    pathlib.Path("metrics/first.json").write_text('{"first": %d}' % size)
    if pathlib.Path("data/fail").exists():
        sys.exit("gave up")
""",
    "second": """
import pathlib
if __name__ == "__main__":
    pathlib.Path("data/second").write_text(found := pathlib.Path("data/first").read_text())
    pathlib.Path("metrics/second.json").write_text('{"second": %s}' % found)
    pathlib.Path("metrics/second.csv").write_text("x,y\\n1,%s\\n" % found)
""",
}
STAGES = """
  first:
    cmd: python -m stages.first
    params: [seed, toy, heatmap]
    deps: [data/fingerprints/first]
    outs: [data/first]
    metrics: [metrics/first.json: {cache: false}]
  second:
    cmd: python -m stages.second
    deps: [data/fingerprints/second, data/first]
    outs: [data/second]
    metrics: [metrics/second.json: {cache: false}]
    plots: [metrics/second.csv: {cache: false}]
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory, warm_python):
    """Only the stage `fingerprint` is ours."""
    folder = tmp_path_factory.mktemp("origins")
    (folder / "weights.pth").write_text("10")
    clone = make_clone(folder / "clone", f"+toy={{factor:1,weights:'{folder}/weights.pth'}}", without=HEAVY)
    (clone / "dvc.yaml").write_text((clone / "dvc.yaml").read_text().partition("\n  enumerate:")[0] + STAGES)
    (clone / "dvc.lock").unlink()
    for name, code in SCRIPTS.items():
        (clone / f"stages/{name}.py").write_text(code)
    run("dvc", "repro", cwd=clone)
    commit(clone)
    return clone


@pytest.fixture
def clone(built, tmp_path):
    (built.parent / "weights.pth").write_text("10")
    return shutil.copytree(built, tmp_path / "clone", symlinks=True)


def make(target, *arguments, cwd, check=True):
    return run("python", "-m", f"workflow.{target}", *arguments, cwd=cwd, check=check)


def figure(clone, name):
    return json.loads((clone / f"metrics/{name}.json").read_text()).get(name)


def compared(clone, *sources):
    return pd.read_csv(io.StringIO(tictac("compare", *sources, "--format", "csv", cwd=clone).stdout))


@pytest.mark.parametrize(
    ("name", "old", "new", "named"),
    [
        ("params.yaml", "factor: 2", "factor: 3", "toy.factor"),
        ("stages/first.py", "size *", "size +", "stages/first.py"),
    ],
)
def test_an_edit_during_a_run_is_not_credited_with_its_result(clone, name, old, new, named):
    apply_overrides(clone / "params.yaml", ["toy.factor=2"])
    (clone / "data/started").unlink()
    (clone / "data/wait").touch()
    with subprocess.Popen(["dvc", "repro"], cwd=clone, env=ENV, stderr=subprocess.PIPE, text=True) as dvc:
        while not (clone / "data/started").exists():
            assert dvc.poll() is None
            time.sleep(0.02)
        edit(clone / name, old, new)
        (clone / "data/wait").unlink()
        assert f"error: {named} changed while first ran" in dvc.stderr.read() and dvc.wait()
    assert parse(clone / "dvc.lock")["stages"]["first"]["params"]["params.yaml"]["toy"]["factor"] == 1
    assert not (clone / "metrics/first.json").exists()


def test_a_stale_figure_is_absent_and_there_is_a_safe_way_back_and_forth(clone):
    run("dvc", "exp", "run", "first", "--name", "double", "-S", "toy.factor=2", cwd=clone)
    shown = pd.read_csv(io.StringIO(run("dvc", "exp", "show", "--csv", cwd=clone).stdout), index_col="Experiment")
    assert shown.loc["double", "first"] == 2 and pd.isna(shown.loc["double", "second"])
    assert (clone / "metrics/second.csv").read_text() == "\n"
    plotted = run("dvc", "plots", "diff", "--json", cwd=clone)
    assert not plotted.stderr
    assert '"rev": "workspace"' not in plotted.stdout
    done = tictac("origin", "data/second", cwd=clone, check=False)
    assert done.returncode == 1 and "out of date: first has run again" in done.stdout
    assert json.loads(tictac("origin", "data/first", "--json", cwd=clone).stdout)["settings"]["toy.factor"] == 2

    edit(clone / "README.md", "# tictac", "# Mine")
    assert "make apply NAME=double" in make("restore", cwd=clone).stdout
    assert run("git", "status", "--porcelain", cwd=clone).stdout == " M README.md\n"
    assert (clone / "data/first").read_text() == "10" and figure(clone, "second") == 10

    edit(clone / "own/example.py", "Copy this file", "Copy this")
    run("git", "commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message", "Later", "own", cwd=clone)
    apply_overrides(clone / "params.yaml", ["toy.factor=5"])
    assert "changes params.yaml, and so have you" in make("apply", "double", cwd=clone, check=False).stderr
    assert parse(clone / "params.yaml")["toy"]["factor"] == 5
    make("restore", cwd=clone)
    make("apply", "double", cwd=clone)
    assert parse(clone / "params.yaml")["toy"]["factor"] == figure(clone, "first") == 2
    assert (clone / "data/first").read_text() == "20" and (clone / "README.md").read_text().startswith("# Mine")
    assert "Copy this," in (clone / "own/example.py").read_text()


def test_a_replaced_weights_file_reruns_its_stage_and_equal_bytes_restore_the_rest(clone, built):
    (built.parent / "weights.pth").write_text("010")
    assert stages_run(run("dvc", "repro", cwd=clone)) == {"fingerprint", "first"} and figure(clone, "second") == 10
    (built.parent / "weights.pth").write_text("7")
    assert stages_run(run("dvc", "repro", cwd=clone)) == {"fingerprint", "first", "second"}
    assert figure(clone, "second") == 7
    (built.parent / "weights.pth").unlink()
    assert "weights.pth" in run("dvc", "repro", cwd=clone, check=False).stderr
    apply_overrides(clone / "params.yaml", ["toy.weights=data/mine.pth"])
    (clone / "data/mine.pth").write_text("3")
    run("dvc", "repro", cwd=clone)
    assert figure(clone, "second") == 3


def test_experiments_and_sweeps_take_one_working_tree_even_in_a_shallow_clone(built, tmp_path):
    (built.parent / "weights.pth").write_text("10")
    run("git", "clone", "--quiet", "--depth=1", built.as_uri(), clone := tmp_path / "shallow", cwd=tmp_path)
    apply_overrides(clone / "params.yaml", ["toy.factor=4"])  # as an earlier -S leaves it
    (clone / "stages/helper.py").write_text("HALF = 2")
    edit(clone / "stages/first.py", "import pathlib, sys, time", "import pathlib, sys, time, stages.helper")
    for secret in ("own/.env", "own/notes.txt", "stages/unused.py"):
        (clone / secret).write_text("key = 1")
    (clone / "experiments/one").write_text("-S seed=1 \\\n  first\n")
    make("experiment", "one", cwd=clone)
    tictac("sweep", "first", "--name", "qlearn-seeds", "-S", "seed=2", "--runs", "data/two.csv", cwd=clone)

    for table in ("metrics/studies/one.csv", "data/two.csv"):
        (row,) = pd.read_csv(clone / table).to_dict("records")
        assert (row["params.toy.factor"], row["first"], row["uncommitted_edits"]) == (4, 4, True)
    for experiment in Repository(clone).experiments():
        added = run("git", "diff", "--name-only", "--diff-filter=A", "HEAD", experiment.revision, cwd=clone)
        assert added.stdout.split() == ["stages/helper.py"]
    assert json.loads(run("dvc", "metrics", "diff", "--json", "HEAD", "one", cwd=clone).stdout)
    # The name is also that of a tracked study. The commit is no third seed, since its setting and its code differ.
    rows = compared(clone, "HEAD", "one", "qlearn-seeds")
    assert rows[["toy.factor", "seeds", "first.mean"]].to_numpy().tolist() == [[1, 1, 1], [4, 2, 4]]
    assert rows["code"].nunique() == 2


def test_a_commit_that_changed_a_stages_code_has_no_figure_of_that_stage(clone):
    edit(clone / "stages/second.py", "% found", "% (2 * found)")
    commit(clone)
    rows = compared(clone, "HEAD", "HEAD~1", "-m", "first", "-m", "second")
    assert rows["first.mean"].max() == 1 and rows["second.remark"].tolist() == ["not measured", "one run"]


def test_two_rebuilds_at_once_both_succeed(clone):
    apply_overrides(clone / "params.yaml", ["toy.factor=6"])
    command = [sys.executable, "-m", "workflow.repro"]
    rebuilds = [subprocess.Popen(command, cwd=clone, env=ENV, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    printed = "".join(rebuild.communicate()[0] for rebuild in rebuilds)
    assert [rebuild.returncode for rebuild in rebuilds] == [0, 0] and printed.count("Running stage 'first'") == 1
    assert figure(clone, "second") == 60 and not Origins(clone).why_stale("second")


def test_a_networks_name_never_reaches_a_shell(tmp_path):
    clone = make_clone(tmp_path, "++own={}")
    edit(clone / "params.yaml", "own: {}", "own: {'a; touch ran': {file: own/example.py}}")
    assert run("dvc", "repro", "--single-item", "train_own", cwd=clone, check=False).returncode
    assert "a name should start with a letter" in run("dvc", "repro", "train_own", cwd=clone, check=False).stderr
    assert not (clone / "ran").exists()


def test_an_experiment_that_was_cut_off_resumes(clone):
    (clone / "stages/second.py").write_text(
        SCRIPTS["second"].replace(
            'if __name__ == "__main__":\n',
            """from stages.support.resuming import checkpoint_folder
if __name__ == "__main__":
    if not (folder := checkpoint_folder("second")).exists():
        folder.mkdir(parents=True)
        raise KeyboardInterrupt
""",
        )
    )
    (clone / "experiments/long").write_text("-S toy.factor=9")
    assert "first" in stages_run(make("experiment", "long", cwd=clone, check=False))
    assert stages_run(make("experiment", "long", cwd=clone)) == {"fingerprint", "second"}
    assert pd.read_csv(clone / "metrics/studies/long.csv")["second"].tolist() == [90]
    assert not list(clone.glob(".checkpoints/*"))


def test_a_stage_that_gives_up_after_writing_its_outputs_is_never_taken_for_done(clone):
    apply_overrides(clone / "params.yaml", ["toy.factor=2"])
    (clone / "data/fail").touch()
    for _ in range(2):
        done = run("dvc", "repro", cwd=clone, check=False)
        assert done.returncode
        assert "gave up" in done.stderr


def test_a_slip_in_the_settings_empties_nothing(clone):
    done = run("dvc", "exp", "run", "-S", "heatmap.tiles=[0.5,-1]", cwd=clone, check=False)
    assert "error: heatmap.tiles = [0.5, -1]" in done.stderr
    assert run("git", "diff", "--name-only", "HEAD", cwd=clone).stdout.split() == ["params.yaml"]


def test_plain_dvc_and_origin_notice_another_version_of_a_library(clone, tmp_path, monkeypatch):
    installed = tmp_path / "site/tiny-1.dist-info"
    installed.mkdir(parents=True)
    (installed / "top_level.txt").write_text("tiny")
    (installed / "METADATA").write_text("Name: tiny\nVersion: 1")
    (installed.parent / "tiny.py").touch()
    monkeypatch.setitem(ENV, "PYTHONPATH", str(installed.parent))
    edit(clone / "stages/second.py", "import pathlib", "import pathlib, tiny")
    run("dvc", "repro", cwd=clone)

    edit(installed / "METADATA", "Version: 1", "Version: 2")
    assert "the library tiny has changed" in tictac("origin", "data/second", cwd=clone, check=False).stdout
    assert stages_run(run("dvc", "repro", cwd=clone)) == {"fingerprint", "second"}


def test_an_experiment_of_dvcs_takes_along_only_what_a_stage_reads(clone):
    (clone / "stages/helper.py").write_text("HALF = 2")
    edit(clone / "stages/second.py", "import pathlib", "import pathlib, stages.helper")
    for secret in ("own/credentials.json", "assets/id_rsa", "stages/unused.py", "src/tictac/core/token.txt"):
        (clone / secret).write_text("key = 1")
    run("dvc", "exp", "run", cwd=clone)
    (experiment,) = Repository(clone).experiments()
    added = run("git", "diff", "--name-only", "--diff-filter=A", "HEAD", experiment.revision, cwd=clone)
    assert added.stdout.split() == ["stages/helper.py"]


def test_an_experiment_in_a_folder_with_an_accent(built, tmp_path):
    (built.parent / "weights.pth").write_text("10")
    clone = shutil.copytree(built, tmp_path / "Übung, café")
    (clone / "experiments/old").write_text("-S toy.factor=3 -S score_test=false\nfirst\n")
    make("experiment", "old", cwd=clone)
    assert pd.read_csv(clone / "metrics/studies/old.csv")["first"].tolist() == [3]
    assert "1 trials, 0 to run" in make("experiment", "old", cwd=clone).stderr
