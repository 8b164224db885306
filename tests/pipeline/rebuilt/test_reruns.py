"""A change reruns what follows from it, and nothing else."""

import io
import json
import re
import shutil

import pandas as pd
from dvc.utils.hydra import apply_overrides

from tests.pipeline.clones import (
    TESTS,
    VISION,
    changes,
    edit,
    stages_run,
)
from tests.support import run, tictac
from tictac import api


def test_other_test_images_retrain_nothing_and_a_review_tells_the_change(clone):
    apply_overrides(clone / "params.yaml", ["test_images.noise=0.5", "test_images.glyphs=assets/few_glyphs"])
    review = run("python", "-m", "workflow.review", "HEAD", cwd=clone).stdout
    assert "| test_images.noise | null | 0.5 |" in review and "| train_cnn |" not in review
    assert "| test@cnn | test_images.noise has changed |" in review and re.search(
        r"test_cnn.accuracy \| [\d.]+ \| – ", review
    )

    assert stages_run(run("dvc", "repro", "test@thinker", cwd=clone)) == {
        "fingerprint",
        "check",
        "render_test",
        "test@thinker",
    }
    usual, noisy = api.load_images("test", project=clone), api.load_images(clone / "data/test_images.safetensors")
    assert noisy.boards == usual.boards and usual.images.mean() - noisy.images.mean() > 20
    answers = api.load_network("thinker", project=clone)(noisy.images).argmax(1)
    assert pd.read_csv(clone / "data/answers/thinker.csv")["predicted"].tolist() == answers.tolist()

    shutil.copy(clone / "assets/glyphs/x/09.png", clone / "assets/few_glyphs/x")
    assert "render_test" in stages_run(run("dvc", "repro", "render_test", cwd=clone))


def test_a_new_heatmap_reruns_what_follows_from_it_and_shows_in_the_diff(clone):
    done = run("dvc", "exp", "run", "test@thinker", "-S", "heatmap.tiles=[0.05,0.9,0.05]", cwd=clone)
    assert stages_run(done) == {
        "fingerprint",
        "render",
        "split",
        "check",
        "render_test",
        "train_thinker",
        "test@thinker",
    }
    stale = {name for name in json.loads(run("dvc", "status", "--json", cwd=clone).stdout) if ":" not in name}
    assert stale | stages_run(done) == {*stages_run(done), "report", "evaluate_generalist", "evaluate", *TESTS, *VISION}
    table = run("dvc", "metrics", "diff", cwd=clone).stdout.strip().splitlines()
    assert any(re.match(r"metrics/\w+.json +\w+\.\w*accuracy +[\d.]+ +[\d.]+ +-?[\d.]+", row) for row in table)
    assert not any(word in row for row in table for word in ("qlearn", "td_sweep", "nan"))
    assert "src/" not in changes(clone)

    # Nothing in git speaks of the networks that did not run, and the one that did gets a report.
    assert (clone / "metrics/curves/cnn.csv").read_text() == (clone / "metrics/report.md").read_text() == "\n"
    assert not list(clone.glob("metrics/figures/*"))
    assert "make repro" in run("python", "-m", "workflow.docs", cwd=clone, check=False).stderr
    run("python", "-m", "workflow.report", cwd=clone)
    report = (clone / "metrics/report.md").read_text("utf-8")
    assert "**Left out:** the network cnn, the network resnet, the network effnet, other shifts" in report
    assert "\n| thinker |" in report
    assert "\n| cnn |" not in report
    assert "## The alpha sweep" in report


def test_a_named_experiment_runs_its_own_copy_of_the_code_and_leaves_the_workspace(clone):
    source = clone / "src/tictac/dataset/heuristic.py"
    source.write_text(source.read_text().replace("lead > points.margin", "lead > 99"))
    (clone / "experiments/mine").write_text("# It's mine\n-S 'label.margin=1e-4'\nrender\n")
    shutil.copy(clone / "assets/glyphs/x/00.png", clone / "assets/glyphs/x/my new x.png")
    before = changes(clone)
    for seed in range(2):
        (clone / "experiments/mine").write_text(f"# It's mine\n-S 'label.margin=1e-4' -S seed={seed}\nrender\n")
        run("python", "-m", "workflow.experiment", "mine", cwd=clone)
    ref = run("git", "for-each-ref", "--format=%(refname)", "refs/exps/*/*/mine", cwd=clone).stdout.strip()
    assert "my new x.png" in run("git", "ls-tree", "-r", "--name-only", ref, cwd=clone).stdout
    source.write_text(source.read_text().replace("lead > 99", "lead > points.margin"))
    done = run("dvc", "exp", "run", "--temp", "render", cwd=clone, check=False)  # which the run cache has, without it
    assert done.returncode and "assets/glyphs/x/my new x.png: left out of this run's copy" in done.stderr
    diff = json.loads(
        run("dvc", "metrics", "diff", "--json", "HEAD", "mine-2", "--targets", "metrics/labels.json", cwd=clone).stdout
    )
    assert diff["metrics/labels.json"]["labels.X"]["diff"] < 0
    assert set(changes(clone).splitlines()) - set(before.splitlines()) <= {
        f"?? metrics/studies/{name}" for name in ("", "mine.csv")
    }
    (row,) = pd.read_csv(clone / "metrics/studies/mine.csv").to_dict("records")
    assert (row["run"], row["params.label.margin"], row["uncommitted_edits"]) == ("mine-2", 1e-4, True)
    assert row["overrides"] == "label.margin=0.0001 seed=1"
    # The networks were not trained on these labels, so the figures that the experiment inherited are left out.
    table = tictac("compare", "HEAD", "mine", "-m", "labels.X", "-m", "test_cnn.accuracy", "--format", "csv", cwd=clone)
    assert pd.read_csv(io.StringIO(table.stdout))["test_cnn.accuracy.remark"].tolist() == ["one run", "not measured"]


def test_dvc_notices_when_the_starting_table_changes(clone, monkeypatch):
    monkeypatch.chdir(clone)
    apply_overrides(clone / "params.yaml", ["qlearn.start_from=data/mine.csv", "qlearn.episodes=1"])
    for cell in (1, 7):
        values = ",".join(str(100 * (index == cell)) for index in range(9))
        (clone / "data/mine.csv").write_text(f'"{[0] * 9}",{values}\n')
        assert stages_run(run("dvc", "repro", "rl_qlearn", cwd=clone)) - {"fingerprint"} == {"rl_qlearn"}
        assert api.load_player("qlearn")(".........", "X") == [cell]  # in the project, that name is the user's own
    assert api.rate("shipped:qlearn").first.win > 0.98
    apply_overrides(clone / "params.yaml", ["qlearn.episodes=2"])
    for agent in ("qlearn", "../models/qlearn.safetensors"):
        assert "out of date (qlearn.episodes has changed)" in tictac("rate", agent, cwd=clone / "own").stderr


def test_a_comment_reruns_nothing_and_new_code_cannot_run_under_an_old_fingerprint(clone):
    edit(clone / "src/tictac/core/errors.py", "A bad setting", "Some bad setting")
    assert stages_run(run("dvc", "repro", cwd=clone)) == {"fingerprint"}
    edit(clone / "src/tictac/learners/td.py", "< 0.5", "< 0.4")
    done = run("dvc", "repro", "--single-item", "--force", "rl_td", cwd=clone, check=False)
    assert done.returncode and "error: src/tictac/learners/td.py has changed since the fingerprint" in done.stderr
    assert stages_run(run("dvc", "repro", "rl_td", "rl_qlearn", cwd=clone)) == {"fingerprint", "rl_td"}
