"""The real dvc, on small settings and with no network."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
import yaml
from dvc.utils.hydra import apply_overrides

from tests.pipeline.clones import commit, make_clone, stages_run
from tests.support import ENV, ROOT, run
from tictac import api

EVERYTHING = set(yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"])
VISION = {"train_cnn", "train_resnet", "train_effnet", "train_thinker", "evaluate", "evaluate_unseen"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    clone = make_clone(tmp_path_factory.mktemp("built"))
    # The committed lock and metrics are there, as in any fresh clone.
    assert stages_run(run("dvc", "repro", cwd=clone)) == EVERYTHING
    commit(clone)
    yield clone
    shutil.rmtree(clone)


@pytest.fixture
def clone(built):
    yield built
    run("git", "reset", "--hard", "--quiet", cwd=built)
    run("dvc", "checkout", "--force", cwd=built)


def changes(clone):
    return run("git", "status", "--porcelain", cwd=clone).stdout


def test_the_promised_files(built):
    starts = {
        "data/labels.csv": "board,label,heuristic,minimax",
        "data/split.csv": "image,board,part",
        "data/predictions.csv": "model,image,board,label,predicted",
        "data/unseen_predictions.csv": "board,fold,predicted",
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
    figures = re.findall(r"!\[.*\]\((.*)\)", (built / "metrics/report.md").read_text())
    assert sorted(figures) == sorted(f"figures/{path.name}" for path in (built / "metrics/figures").iterdir())


def test_plots_show(built):
    done = run("dvc", "plots", "show", cwd=built)
    page = (built / "dvc_plots/index.html").read_text()
    assert not done.stderr and all(title in page for title in ("ResNet50", "Test accuracy", "mistakes.png"))


def test_a_second_repro_does_nothing_and_a_forced_one_gives_the_same_bytes(clone):
    assert not stages_run(run("dvc", "repro", cwd=clone))
    assert stages_run(run("dvc", "repro", "--force", cwd=clone)) > VISION
    assert not changes(clone)  # dvc.lock holds the hash of every output


def test_a_new_heatmap_reruns_what_follows_from_it_and_shows_in_the_diff(clone):
    done = run("dvc", "exp", "run", "-S", "heatmap.tiles=[0.05,0.9,0.05]", cwd=clone)
    assert stages_run(done) == {"render", "split", "report", *VISION}
    table = run("dvc", "metrics", "diff", cwd=clone).stdout.strip().splitlines()
    assert any(re.match(r"metrics/accuracy.json +\w+\.accuracy +[\d.]+ +[\d.]+ +-?[\d.]+", row) for row in table)
    assert len(table) < 40 and not any(word in row for row in table for word in ("qlearn", "td_sweep", "nan"))
    assert "src/" not in changes(clone)


def test_a_wider_board_runs_through_every_stage_but_the_alpha_sweep(clone):
    done = run("dvc", "exp", "run", "-S", "board.cols=4", cwd=clone)
    assert stages_run(done) == EVERYTHING - {"rl_td_sweep"}
    assert "3×4, 3 in a row: 111,973 positions, of which 32,410" in (clone / "metrics/report.md").read_text("utf-8")
    assert set(pd.read_csv(clone / "data/predictions.csv")["board"].str.len()) == {12}
    minimax = pd.read_csv(clone / "metrics/players.csv", index_col="player").loc["minimax"]
    assert minimax["first_win"] == 1 and minimax["second_beatable"]


def test_a_killed_training_resumes_to_the_same_weights(clone):
    apply_overrides(clone / "params.yaml", ["thinker.epochs=30", "thinker.batch=16"])
    run("dvc", "repro", "train_thinker", cwd=clone)
    unbroken = (clone / "models/thinker.safetensors").read_bytes()
    command = ["dvc", "repro", "--force", "--single-item", "train_thinker"]
    with subprocess.Popen(command, cwd=clone, env=ENV, start_new_session=True) as training:
        while not list(clone.glob(".checkpoints/*/last.safetensors")):
            assert training.poll() is None
            time.sleep(0.01)
        os.killpg(training.pid, signal.SIGKILL)
    assert not (clone / "models/thinker.safetensors").exists()
    assert "resuming after epoch" in run(*command, cwd=clone).stdout
    assert (clone / "models/thinker.safetensors").read_bytes() == unbroken and not list(clone.glob(".checkpoints/*"))


def test_a_named_experiment_runs_its_own_copy_of_the_code_and_leaves_the_workspace(clone):
    source = clone / "src/tictac/dataset/heuristic.py"
    source.write_text(source.read_text().replace("lead > points.margin", "lead > 99"))
    (clone / "experiments/mine").write_text("# It's mine\n-S 'label.margin=1e-4'\nlabel\n")
    before = changes(clone)
    for _ in range(2):
        run("sh", "experiments/run.sh", "mine", cwd=clone)
    diff = json.loads(run("dvc", "metrics", "diff", "--json", "HEAD", "mine-2", cwd=clone).stdout)
    assert diff["metrics/labels.json"]["labels.X"]["diff"] < 0 and changes(clone) == before
    (clone / "experiments/mine").unlink()


def test_dvc_notices_when_the_starting_table_changes(clone):
    apply_overrides(clone / "params.yaml", ["qlearn.start_from=data/mine.csv", "qlearn.episodes=1"])
    for cell in (1, 7):
        values = ",".join(str(100 * (index == cell)) for index in range(9))
        (clone / "data/mine.csv").write_text(f'"{[0] * 9}",{values}\n')
        assert stages_run(run("dvc", "repro", "rl_qlearn", cwd=clone)) == {"rl_qlearn"}
        assert api.load_player(clone / "models/qlearn.safetensors")(".........", "X") == [cell]


@pytest.mark.parametrize(
    ("stage", "override", "message"),
    [
        ("render", "heatmap.tiles=[0.5,-0.1,0.6]", "heatmap.tiles = [0.5, -0.1, 0.6]: should be a list of weights"),
        ("render", "heatmap.tiles=[]", "heatmap.tiles = []: should be a list of weights"),
        ("render", "heatmap.lines=[0,0]", "at least one above 0"),
        ("render", "heatmap.tiles=[1,0,0,0,0,1,0,0,0,0]", "more than 4 pixels"),
        ("render", "heatmap.tiles=wide", 'heatmap.tiles = "wide": should be a valid list'),
        ("render", "render.images_per_position=1000000", "the limit is 1,000 MB"),
        ("enumerate", "board.cols=6", "at most 16 cells"),
        ("label", "label.method=guess", "label.method = \"guess\": should be 'heuristic' or 'minimax'"),
        ("split", "+split.tset=0.2", "split.tset = 0.2: unknown key; the keys are by, validation, test"),
        ("rl_qlearn", "qlearn.episodes=true", "qlearn.episodes = true"),
        ("rl_td_sweep", "td.alphas=[2]", "less than or equal to 1"),
        ("train_cnn", "cnn.architecture=vgg", 'cnn.architecture = "vgg": should be paper_cnn or'),
        ("train_cnn", "device=tpu", "should be 'auto', 'cpu', 'cuda' or 'mps'"),
        ("train_resnet", "resnet.weights=nobody/nothing", "a local file, or null for random weights"),
    ],
)
def test_a_bad_value_gets_one_line(built, tmp_path, stage, override, message):
    for name in ("stages", "src", "assets", "data"):
        (tmp_path / name).symlink_to(built / name)
    apply_overrides(shutil.copy(built / "params.yaml", tmp_path), [override])
    done = run(sys.executable, "-m", f"stages.{stage}", cwd=tmp_path, check=False)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and line.startswith("error: ") and message in line


def test_a_bad_value_through_dvc_shows_no_traceback(clone):
    done = run("dvc", "exp", "run", "-S", "heatmap.tiles=[-1]", cwd=clone, check=False)
    assert done.returncode and "error: heatmap.tiles = [-1]" in done.stderr and "Traceback" not in done.stderr
