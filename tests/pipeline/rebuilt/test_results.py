"""What a rebuild leaves behind, and who can read it."""

import contextlib
import json
import re

import pandas as pd
import pytest
from dvc.utils.hydra import apply_overrides

from stages import files
from tests.pipeline.clones import (
    edit,
    run_without_dvc,
)
from tests.support import run
from tictac import api
from tictac.project.params_file import flatten, parse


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


def test_another_project_gets_the_artifacts(clone, tmp_path):
    run("dvc", "remote", "add", "--default", "store", tmp_path / "store", cwd=clone)
    run("dvc", "push", "data/images.safetensors", "data/split.csv", "models/thinker.safetensors", cwd=clone)
    for name in ("images", "split", "thinker"):
        path = parse(clone / "dvc.yaml")["artifacts"][name]["path"]
        run("dvc", "get", clone, path, "--remote", "store", "--config", clone / ".dvc/config", cwd=tmp_path)
    test = api.load_images("test", project=tmp_path)
    assert test.boards == api.load_images("test", project=clone).boards
    assert api.load_network(tmp_path / "thinker.safetensors")(test.images).shape == (len(test), 3)


def test_other_alphas_have_no_error_against_the_published_table(clone):
    apply_overrides(clone / "params.yaml", ["td.alphas=[0.01,0.02]"])
    run_without_dvc(clone, ["rl_td_sweep"])
    assert json.loads((clone / "metrics/td_sweep.json").read_text())["td.closest.error"] is None


def test_odd_names_stay_text_in_every_table_and_figure(clone):
    edit(clone / "params.yaml", "closest:", "'=1+1 $\\frac$':")
    run_without_dvc(clone, ["rl_td_sweep", "report"])
    assert "\n'=1+1 $" in (clone / "metrics/td_sweep.csv").read_text()
    assert "| =1+1 \\$\\\\frac\\$ | 0.02 |" in (clone / "metrics/report.md").read_text("utf-8")
