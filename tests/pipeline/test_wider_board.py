"""Every stage on 3x4, by the first release's settings. It has a file of its own, to run beside the other long tests."""

import json

import pandas as pd

from tests.pipeline.clones import EVERYTHING, SMALL_DQN, SMALL_GENERALIST, make_clone, run_without_dvc, stages_run
from tests.support import run


def test_a_wider_board_runs_through_every_stage(tmp_path):
    clone = make_clone(tmp_path, SMALL_DQN, SMALL_GENERALIST)
    assert stages_run(run("dvc", "exp", "run", "enumerate", "-S", "board.cols=4", cwd=clone)) == {
        "fingerprint",
        "enumerate",
    }
    run_without_dvc(clone, EVERYTHING - {"fingerprint", "enumerate"})
    assert "3×4, 3 in a row: 111,973 positions, of which 32,410" in (clone / "metrics/report.md").read_text("utf-8")
    assert set(pd.read_csv(clone / "data/predictions.csv")["board"].str.len()) == {12}
    minimax = pd.read_csv(clone / "metrics/players.csv", index_col="player").loc["minimax"]
    assert minimax["first_win"] == 1 and minimax["second_beatable"]
    assert json.loads((clone / "metrics/dqn.json").read_text())["dqn"]["second"]["beatable"]
    assert "\nown:" in (clone / "params.yaml").read_text()  # a plain `dvc` added what the first release's file lacks
