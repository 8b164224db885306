"""The real dvc, on small settings and with no network."""

import contextlib
import io
import json
import os
import re
import runpy
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from dvc.utils.hydra import apply_overrides

from stages import check, files
from tests.pipeline.clones import (
    EVERYTHING,
    SMALL_LEARNERS,
    TESTS,
    TODAY_BUT_SMALL,
    commit,
    edit,
    make_clone,
    run_without_dvc,
    stages_run,
)
from tests.support import ENV, ROOT, run, tictac
from tictac import api
from tictac.project.params_file import flatten, parse

VISION = {"train_cnn", "train_resnet", "train_effnet", "train_thinker", "evaluate_fresh", "evaluate_unseen"}


@pytest.fixture(scope="module")
def built(tmp_path_factory, warm_python):
    clone = make_clone(tmp_path_factory.mktemp("built"), *TODAY_BUT_SMALL, settings="params.yaml")
    # The committed lock and metrics are there, as in any fresh clone.
    done = run("python", "-m", "workflow.repro", cwd=clone)
    assert stages_run(done) == EVERYTHING
    assert "cnn, epoch 2 of 2 (all layers" in done.stdout and "plain, fold 2 of 2, epoch 1 of 1" in done.stdout
    commit(clone)
    yield clone
    shutil.rmtree(clone)


@pytest.fixture
def clone(built):
    yield built
    run("git", "reset", "--hard", "--quiet", cwd=built)
    run("git", "clean", "--force", "--quiet", "-d", cwd=built)
    run("dvc", "checkout", "--force", cwd=built)
    shutil.rmtree(built / ".checkpoints", ignore_errors=True)


def changes(clone):
    return run("git", "status", "--porcelain", cwd=clone).stdout


def test_the_promised_files(built):
    starts = {
        "data/labels.csv": "board,label,heuristic,minimax",
        "data/split.csv": "image,board,part",
        "data/predictions.csv": "model,image,board,label,predicted",
        "data/unseen_predictions.csv": "board,fold,predicted",
        "data/generalist_predictions.csv": "board,predicted",
        "data/generalist_games.json": '{"train": [{"cells": 9, "lines": [[',
        "metrics/td_sweep.csv": "setting,alpha," + ",".join(map(str, range(500, 10_001, 500))),
    }
    assert all((built / name).read_text().startswith(start) for name, start in starts.items())
    predictions, accuracy = (
        pd.read_csv(built / "data/predictions.csv"),
        json.loads((built / "metrics/accuracy.json").read_text()),
    )
    recounted = (predictions["label"] == predictions["predicted"]).groupby(predictions["model"]).mean().to_dict()
    assert {name: accuracy[name]["accuracy"] for name in ("cnn", "resnet", "effnet", "thinker")} == pytest.approx(
        recounted
    )
    qlearn = json.loads((built / "metrics/qlearn.json").read_text())["qlearn"]
    assert qlearn["second"] == pytest.approx(api.rate(built / "models/qlearn.safetensors").second.scalars())
    dqn, rating = (
        json.loads((built / "metrics/dqn.json").read_text())["dqn"],
        api.rate(built / "models/dqn.safetensors"),
    )
    assert dqn["first"] == pytest.approx(rating.first.scalars() | {"ways_to_beat": rating.first.ways_to_beat})
    judged = pd.read_csv(built / "data/generalist_predictions.csv").merge(
        pd.read_csv(built / "data/labels.csv"), on="board"
    )
    generalist = json.loads((built / "metrics/generalist.json").read_text())["generalist"]
    assert generalist["accuracy"] == pytest.approx((judged["predicted"] == judged["minimax_y"]).mean())
    figures = re.findall(r"!\[.*\]\((.*)\)", (built / "metrics/report.md").read_text())
    assert sorted(figures) == sorted(f"figures/{path.name}" for path in (built / "metrics/figures").iterdir())


def test_dvcs_own_views_have_each_figure_once_and_follow_a_training(clone):
    shown = json.loads(run("dvc", "metrics", "show", "--json", cwd=clone).stdout)[""]["data"]
    metrics = [key for file in shown.values() for key in flatten(file["data"])]
    assert len(metrics) == len(set(metrics))
    assert {"test_cnn.accuracy", "td.closest.wins_at_0.4"} <= set(metrics)
    (curve := clone / "metrics/curves/cnn.csv").unlink()
    with contextlib.chdir(clone):
        files.write_curve("cnn", [])  # as a training does when it starts
    for _ in range(2):
        done = run("dvc", "plots", "diff", "--json", cwd=clone)
        panels = json.loads(done.stdout)
        assert not done.stderr and not panels.get("errors")
        assert "validation_accuracy" in str(panels["data"]["metrics/curves/thinker.csv"])
        assert "0.07 to 0.01" in str(panels["data"]["metrics/td_curves.csv"])
        run("git", "restore", curve, cwd=clone)


def test_alphazero_means_the_packages_even_after_a_rebuild(built, capsys):
    shipped = api.load_player("shipped:alphazero-policy", shape="2x3x3").explain("X..O..")
    with contextlib.chdir(built):
        assert api.load_player("alphazero-policy", shape="2x3x3").explain("X..O..") == shipped
    assert "the one that you trained is models/alphazero.safetensors" in capsys.readouterr().err


def test_dvc_loads_every_metric(built):
    assert not run("dvc", "metrics", "show", cwd=built).stderr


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


def test_a_training_comes_back_from_the_run_cache(clone):
    apply_overrides(clone / "params.yaml", ["thinker.epochs=2"])
    assert "train_thinker" in stages_run(run("dvc", "repro", "train_thinker", cwd=clone))
    made = [(clone / name).read_bytes() for name in ("metrics/curves/thinker.csv", "metrics/train_thinker.json")]
    run("git", "restore", "dvc.lock", "metrics", cwd=clone)
    assert "'train_thinker' is cached" in run("dvc", "repro", "--single-item", "train_thinker", cwd=clone).stdout
    assert [
        (clone / name).read_bytes() for name in ("metrics/curves/thinker.csv", "metrics/train_thinker.json")
    ] == made


def test_another_project_gets_the_artifacts(clone, tmp_path):
    run("dvc", "remote", "add", "--default", "store", tmp_path / "store", cwd=clone)
    run("dvc", "push", "data/images.safetensors", "data/split.csv", "models/thinker.safetensors", cwd=clone)
    for name in ("images", "split", "thinker"):
        path = parse(clone / "dvc.yaml")["artifacts"][name]["path"]
        run("dvc", "get", clone, path, "--remote", "store", "--config", clone / ".dvc/config", cwd=tmp_path)
    test = api.load_images("test", project=tmp_path)
    assert test.boards == api.load_images("test", project=clone).boards
    assert api.load_network(tmp_path / "thinker.safetensors")(test.images).shape == (len(test), 3)


def test_the_benchmarks_run(clone):
    """For a step or so. What they measure is no test's business, and the largest inputs are left out."""
    script = """
import runpy, sys
import benchmarks.dqn, benchmarks.growth, benchmarks.real_pictures, benchmarks.rebuild, benchmarks.server_memory
import benchmarks.classroom
import benchmarks.equal_time, benchmarks.grading, benchmarks.peer_rating, benchmarks.alphazero_strength
import benchmarks.gomoku_engine, benchmarks.ladder, benchmarks.plain_network, benchmarks.threat_puzzles
benchmarks.dqn.main(seeds=1)
benchmarks.grading.FILES = 2
benchmarks.grading.main()
benchmarks.growth.measure("-c", benchmarks.growth.SOLVE.format(3), cwd=".")
for words in ("command", "envs 10", "epoch", "qlearn", "render", "solver 1 1", "time_to_accuracy cnn"):
    name, *sys.argv[1:] = words.split()
    runpy.run_module(f"benchmarks.{name}", run_name="__main__")
"""
    run(sys.executable, "-c", script, cwd=clone)
    written = set(re.findall(r"benchmarks/([\w-]+).csv", changes(clone)))
    assert written == {
        "solver",
        "empty_boards",
        "command",
        "dqn",
        "envs",
        "grading",
        "epoch",
        "qlearn",
        "render",
        "time_to_accuracy-cnn",
    }


def test_a_second_repro_does_nothing_and_a_second_run_gives_the_same_bytes(clone):
    assert stages_run(run("dvc", "repro", cwd=clone)) == {"fingerprint"}
    assert run("python", "-m", "workflow.repro", cwd=clone).stdout.endswith("Everything is up to date.\n")
    # One stage after the other this time, where `built` ran them side by side.
    for path in (*(clone / "models").glob("*.safetensors"), *(clone / "metrics").glob("*.json")):
        path.unlink()
    run_without_dvc(clone, EVERYTHING - {"fingerprint"})
    # dvc.lock holds the hash of every output. The release's is as it was, though these models are not the shipped ones.
    status = json.loads(run("dvc", "status", "--json", cwd=clone).stdout)
    assert not changes(clone)
    assert set(status) <= {"fingerprint", "release/dvc.yaml:ship_agents"} and "models/" not in str(status)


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


def test_the_setting_decides_the_threads_and_the_environment_does_not(clone, monkeypatch):
    def trained(threads, environment):
        apply_overrides(clone / "params.yaml", [f"threads={threads}"])
        monkeypatch.setitem(ENV, "OMP_NUM_THREADS", environment)
        monkeypatch.setitem(ENV, "OMP_WAIT_POLICY", "PASSIVE")
        run(sys.executable, "-m", "stages.train_thinker", cwd=clone)  # not the warm one, which has started torch
        return (clone / "models/thinker.safetensors").read_bytes()

    on_one = (clone / "models/thinker.safetensors").read_bytes()
    assert trained(1, environment="3") == on_one
    assert trained(2, environment="1") != on_one


def test_other_alphas_have_no_error_against_the_published_table(clone):
    apply_overrides(clone / "params.yaml", ["td.alphas=[0.01,0.02]"])
    run_without_dvc(clone, ["rl_td_sweep"])
    assert json.loads((clone / "metrics/td_sweep.json").read_text())["td.closest.error"] is None


def test_a_killed_training_resumes_to_the_same_weights(clone):
    apply_overrides(clone / "params.yaml", ["thinker.epochs=30", "thinker.batch=16"])
    run("dvc", "repro", "train_thinker", cwd=clone)
    unbroken = (clone / "models/thinker.safetensors").read_bytes()
    command = ["dvc", "repro", "--force", "--single-item", "train_thinker"]
    with subprocess.Popen(command, cwd=clone, env=ENV, stdout=subprocess.PIPE, start_new_session=True) as training:
        while not list(clone.glob(".checkpoints/*/last.safetensors")):
            assert training.poll() is None
            time.sleep(0.01)
        os.killpg(training.pid, signal.SIGKILL)
        training.communicate(timeout=60)  # the pipe closes when the last of its processes is gone
    assert not (clone / "models/thinker.safetensors").exists()
    assert "resuming after epoch" in run(*command, cwd=clone).stdout
    assert (clone / "models/thinker.safetensors").read_bytes() == unbroken and not list(clone.glob(".checkpoints/*"))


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


@pytest.mark.parametrize(
    ("stage", "override", "message"),
    [
        ("render", "heatmap.tiles=[0.5,-0.1,0.6]", "heatmap.tiles = [0.5, -0.1, 0.6]: should be a list of weights"),
        ("render", "heatmap.tiles=[]", "heatmap.tiles = []: should be a list of weights"),
        ("render", "heatmap.lines=[0,0]", "at least one above 0"),
        ("render", "heatmap.tiles=[1,0,0,0,0,1,0,0,0,0]", "more than 4 pixels"),
        ("render", "heatmap.tiles=[0,05, 0,9, 0,05]", "some of these commas look like decimal marks"),
        ("render", "heatmap.tiles=wide", 'heatmap.tiles = "wide": should be a valid list'),
        ("render", "render.images_per_position=1000000", "the limit is 2,100 MB"),
        ("render_test", "test_images.noise=2", "test_images.noise = 2: should be less than or equal to 1"),
        ("render_test", "test_images.glyphs=own", "test_images.glyphs: own/x should hold at least one picture"),
        ("enumerate", "board={rows:13,cols:13}", "at most 144 cells"),
        ("label", "label.method=guess", 'label.method = "guess": should be heuristic, minimax, or a .py file'),
        ("split", "+split.tset=0.2", "split.tset = 0.2: unknown key; the keys are by, validation, test"),
        ("rl_qlearn", "qlearn.episodes=true", "qlearn.episodes = true"),
        ("rl_td_sweep", "td.alphas=[2]", "less than or equal to 1"),
        ("rl_td_sweep", "td.seeds=100000000000", "td.seeds = 100000000000: should be less than or equal to 100,000"),
        ("rl_td", "td_agent.games=[100000000000]", "td_agent.games.0 = 100000000000: should be less than"),
        ("train_cnn", "cnn.architecture=vgg", 'cnn.architecture = "vgg": should be paper_cnn or'),
        ("train_cnn", "device=tpu", "should be 'auto', 'cpu', 'cuda' or 'mps'"),
        ("train_resnet", "resnet.weights=nobody/nothing", "a local file, or null for random weights"),
    ],
)
def test_a_bad_value_gets_one_line(built, tmp_path, monkeypatch, stage, override, message):
    for name in ("assets", "data"):
        (tmp_path / name).symlink_to(built / name)
    apply_overrides(shutil.copy(built / "params.yaml", tmp_path), [override])
    monkeypatch.chdir(tmp_path)
    with pytest.raises(api.InputError, match=re.escape(message)) as refusal:  # the last test here sees one printed
        runpy.run_path(str(ROOT / f"stages/{stage}.py"), run_name="__main__")
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("+selfplay.gmaes=1", "selfplay.gmaes = 1: unknown key"),
        ("~td.settings.sound", "td.settings.sound is missing"),
        ("dqn.discount=2", "dqn.discount = 2: should be less than or equal to 1"),
        ("generalist.least_distance=0", "generalist.least_distance = 0: should be greater than or equal to 1"),
        ("qlearn.win_reward=1e308", "qlearn.win_reward = 1e+308: should be less than or equal to 1e+30"),
        ("qlearn.start_from=LICENSE", "no line starts with a board"),
        ("unseen.folds=500", "unseen.folds = 500: needs 1500 symmetry classes"),
        ("unseen.validation=0.0001", "unseen.validation = 0.0001: leaves a part"),
        ("effnet.architecture=resnet50", 'effnet.architecture = "resnet50": should be'),
        ("effnet.weights=EfficientNet_V2_S_Weights.IMAGENT", "cannot be had"),
        ("cnn.architecture=timm/resnet81", "timm has no backbone resnet81; try timm/resnet18"),
        ("+own.mine={epochs: 1}", "should have either a file"),
        ("resnet.weights=nowhere.pth", "nowhere.pth: no such file"),
        ("+own.CNN={file: own/example.py}", "own.CNN: choose another name"),
        ("+own.mine={file: own/example.py, epohcs: 1}", "own.mine.epohcs = 1: unknown key; the keys are"),
        ("+own.mine={file: own/absent.py}", 'own.mine.file = "own/absent.py": no such file'),
    ],
)
def test_the_check_finds_what_a_late_stage_would(built, tmp_path, monkeypatch, override, message):
    for name in ("own", "assets", "data", "LICENSE", "dvc.yaml"):
        (tmp_path / name).symlink_to(built / name)
    apply_overrides(shutil.copy(built / "params.yaml", tmp_path), [override])
    monkeypatch.chdir(tmp_path)
    with pytest.raises(api.InputError, match=re.escape(message)):
        check.main()


def test_a_typo_in_the_last_section_stops_the_rebuild_before_any_network(clone):
    apply_overrides(clone / "params.yaml", ["cnn.epochs=2", "selfplay.discount=2"])
    for command in (["dvc", "repro"], ["python", "-m", "workflow.repro"]):
        done = run(*command, cwd=clone, check=False)
        assert done.returncode and "error: selfplay.discount = 2" in done.stdout + done.stderr
        assert not stages_run(done) & VISION and "Traceback" not in done.stdout + done.stderr


def test_a_comment_reruns_nothing_and_new_code_cannot_run_under_an_old_fingerprint(clone):
    edit(clone / "src/tictac/core/errors.py", "A bad setting", "Some bad setting")
    assert stages_run(run("dvc", "repro", cwd=clone)) == {"fingerprint"}
    edit(clone / "src/tictac/learners/td.py", "< 0.5", "< 0.4")
    done = run("dvc", "repro", "--single-item", "--force", "rl_td", cwd=clone, check=False)
    assert done.returncode and "error: src/tictac/learners/td.py has changed since the fingerprint" in done.stderr
    assert stages_run(run("dvc", "repro", "rl_td", "rl_qlearn", cwd=clone)) == {"fingerprint", "rl_td"}


def test_a_network_a_learner_and_a_stage_as_the_manual_adds_them(clone, monkeypatch):
    """Each block of the page that is marked with a file goes into that file, and each command is run."""
    monkeypatch.setitem(ENV, "MPLBACKEND", "module://a_notebooks_backend")
    page, ran = (ROOT / "docs/extending.md").read_text("utf-8").partition("## Your own pictures")[0], []
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if target := re.match(r" *# (?:Add to )?([\w/.]+\.(?:py|yaml))\n", block):
            with (clone / target[1]).open("a") as file:
                file.write(block)
        elif language == "sh":
            ran.append(stages_run(run("sh", "-ec", block, cwd=clone)))
        else:
            assert run(sys.executable, "-c", block, cwd=clone).stdout
    assert ran == [
        {"fingerprint", "check", "train_own@mine", "test_own@mine", "evaluate_fresh", "evaluate", "report"},
        {"fingerprint", "check", "rl_montecarlo", "rate_players", "report"},
        {"fingerprint", "count_forks"},
    ]
    test = api.load_images("test", project=clone)
    right = api.load_network("mine", project=clone)(test.images).argmax(1) == test.labels
    assert json.loads((clone / "metrics/accuracy.json").read_text())["mine"]["accuracy"] == pytest.approx(right.mean())
    assert pd.read_csv(clone / "metrics/curves/mine.csv")["train_loss"].iloc[[0, -1]].is_monotonic_decreasing
    for name in ("data/predictions.csv", "data/errors_by_kind.csv", "data/errors_by_cause.csv"):
        assert "mine" in set(pd.read_csv(clone / name)["model"])
    assert len(pd.read_csv(clone / "metrics/curves/mine.csv")) == 10 and (clone / "metrics/confusion/mine.csv").exists()
    report = (clone / "metrics/report.md").read_text("utf-8")
    assert report.count("\n| mine |") == 4 and "| own: montecarlo |" in report
    assert pd.read_csv(clone / "metrics/players.csv", index_col="player").loc["own: montecarlo", "first_win"] > 0.9
    assert not run("git", "ls-files", "models", "data", ":!data/fingerprints", cwd=clone).stdout
    edit(clone / "own/mine.py", "# Look for strokes", "# Find strokes")
    assert stages_run(run("dvc", "repro", "evaluate", cwd=clone)) <= {"fingerprint", "check"}

    # The same weights under other code are another network.
    edit(clone / "own/mine.py", "nn.Linear(256, 3),", "nn.Linear(256, 3), nn.Identity(),")
    with pytest.raises(api.InputError, match="own/mine.py has changed since it was trained"):
        api.load_network("mine", project=clone)
    pipeline = (clone / "dvc.yaml").read_text()
    (clone / "dvc.yaml").write_text(re.sub(r"  rl_montecarlo:\n(    .*\n)+", "", pipeline))
    assert {"train_own@mine", "rate_players"} <= stages_run(
        run("dvc", "repro", "train_own@mine", "rate_players", cwd=clone)
    )
    assert "montecarlo" not in (clone / "metrics/players.csv").read_text()
    shutil.rmtree(clone / "models/learners")


def test_odd_names_stay_text_in_every_table_and_figure(clone):
    edit(clone / "params.yaml", "closest:", "'=1+1 $\\frac$':")
    run_without_dvc(clone, ["rl_td_sweep", "report"])
    assert "\n'=1+1 $" in (clone / "metrics/td_sweep.csv").read_text()
    assert "| =1+1 \\$\\\\frac\\$ | 0.02 |" in (clone / "metrics/report.md").read_text("utf-8")


def test_shipping_takes_only_committed_settings(clone):
    tiny = {"epochs": 1, "steps": 1, "scenes": 1, "validation_steps": 1}
    changed = [f"{name}.{key}={value}" for name in ("finder", "cell_reader") for key, value in tiny.items()]
    apply_overrides(clone / "release/params.yaml", [*changed, "workers=0", SMALL_LEARNERS[-1][1:]])
    run("git", "commit", "--quiet", "--no-verify", "--no-gpg-sign", "--all", "--message", "Tiny", cwd=clone)
    apply_overrides(clone / "params.yaml", ["qlearn.episodes=7"])
    for command in (["python", "-m", "workflow.ship"], ["dvc", "repro", "release/dvc.yaml:ship_agents"]):
        done = run(*command, cwd=clone, check=False)
        assert done.returncode and "qlearn.episodes = 7, where the last commit has 2000" in done.stderr
        assert "shipped" not in changes(clone)
    run("git", "restore", "params.yaml", cwd=clone)
    done = run("python", "-m", "workflow.ship", cwd=clone)
    assert stages_run(done) - {"fingerprint"} == {
        "ship_agents",
        "ship_alphazero",
        "train_finder",
        "train_cell_reader",
        "calibrate_reader",
    }
    assert all(f"shipped/{name}" in changes(clone) for name in ("finder", "cell_reader", "qlearn", "alphazero"))
    # Not by git's changes: `selfplay` is at its limit after these few games, and so equals the committed one.
    for name in (
        f"{agent}.safetensors" for agent in ("qlearn", "td", "selfplay", "unbeatable", "vision", "dqn", "generalist")
    ):
        assert (clone / "src/tictac/shipped" / name).read_bytes() == (clone / "models" / name).read_bytes()


def test_a_bad_value_through_dvc_shows_no_traceback(clone):
    done = run("dvc", "exp", "run", "-S", "heatmap.tiles=[-1]", cwd=clone, check=False)
    assert done.returncode and "error: heatmap.tiles = [-1]" in done.stderr and "Traceback" not in done.stderr
