"""A bad setting gets one line, before any long stage has run."""

import re
import runpy
import shutil

import pytest
from dvc.utils.hydra import apply_overrides

from stages import check
from tests.pipeline.clones import (
    VISION,
    stages_run,
)
from tests.support import ROOT, run
from tictac import api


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


def test_a_bad_value_through_dvc_shows_no_traceback(clone):
    done = run("dvc", "exp", "run", "-S", "heatmap.tiles=[-1]", cwd=clone, check=False)
    assert done.returncode and "error: heatmap.tiles = [-1]" in done.stderr and "Traceback" not in done.stderr
