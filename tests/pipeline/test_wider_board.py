"""Every stage on other boards. This has a file of its own, to run beside the other long tests."""

import json
from pathlib import Path

import pandas as pd

from tests.pipeline.clones import (
    EVERYTHING,
    SMALL_LEARNERS,
    TODAY_BUT_SMALL,
    make_clone,
    run_without_dvc,
    stages_run,
)
from tests.support import run
from tictac import api
from tictac.project.pipeline import read_pipeline


def test_a_wider_board_runs_through_every_stage(tmp_path, warm_python):
    clone = make_clone(tmp_path, *SMALL_LEARNERS, "+threads=1")
    assert stages_run(run("dvc", "exp", "run", "enumerate", "-S", "board.rows=2", "-S", "board.cols=4", cwd=clone)) == {
        "fingerprint",
        "enumerate",
    }
    run_without_dvc(clone, EVERYTHING - {"fingerprint", "enumerate"})
    assert "2×4, 3 in a row: " in (clone / "metrics/report.md").read_text("utf-8")
    assert set(pd.read_csv(clone / "data/predictions.csv")["board"].str.len()) == {8}
    minimax = pd.read_csv(clone / "metrics/players.csv", index_col="player").loc["minimax"]
    assert minimax["first_loss"] == 0 and not minimax["second_beatable"]
    assert api.load_player(clone / "models/dqn.safetensors")("XO" * 3 + "..", "X") in ([6], [7])
    assert "\nown:" in (clone / "params.yaml").read_text()  # a plain `dvc` added what the first release's file lacks


def test_a_board_too_large_for_a_table_runs_through_every_stage(tmp_path, warm_python):
    large = [
        "board={rows:4,cols:5,in_a_row:4}",
        "positions={sampled:80,proof_nodes:5}",
        "td.games=1000",
        "render.max_positions=80",
    ]
    clone = make_clone(tmp_path, *TODAY_BUT_SMALL, *large, settings="params.yaml")
    run_without_dvc(clone, EVERYTHING)
    sample = json.loads((clone / "metrics/labels.json").read_text())["sample"]
    assert (
        sample["drawn"] == 80 == sample["unknown"] + len(pd.read_csv(clone / "data/labels.csv")) and sample["unknown"]
    )
    assert json.loads((clone / "metrics/split.json").read_text())["split"]["test_position_seen"] > 0.5  # as asked for
    labels = pd.read_csv(clone / "data/labels.csv")
    assert labels["label"].equals(labels["heuristic"])
    assert "**Left out:** all players, Q-learning" in (clone / "metrics/report.md").read_text("utf-8")
    assert all(Path(clone, out).exists() for name in EVERYTHING for out in read_pipeline(clone)[name].outs)
