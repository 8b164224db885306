"""Every stage on 3x4. It has a file of its own so that it runs beside the other long tests."""

import json

import pandas as pd

from tests.pipeline.clones import EVERYTHING, SMALL_DQN, SMALL_GENERALIST, commit, make_clone, stages_run
from tests.support import run


def test_a_wider_board_runs_through_every_stage_but_the_alpha_sweep(tmp_path):
    clone = make_clone(tmp_path, SMALL_DQN, SMALL_GENERALIST)
    run("dvc", "repro", "rl_td_sweep", cwd=clone)
    commit(clone)
    done = run("dvc", "exp", "run", "-S", "board.cols=4", cwd=clone)
    assert stages_run(done) == EVERYTHING - {"rl_td_sweep"}
    assert "3×4, 3 in a row: 111,973 positions, of which 32,410" in (clone / "metrics/report.md").read_text("utf-8")
    assert set(pd.read_csv(clone / "data/predictions.csv")["board"].str.len()) == {12}
    minimax = pd.read_csv(clone / "metrics/players.csv", index_col="player").loc["minimax"]
    assert minimax["first_win"] == 1 and minimax["second_beatable"]
    assert json.loads((clone / "metrics/dqn.json").read_text())["dqn"]["second"]["beatable"]
    assert "\nown:" in (clone / "params.yaml").read_text()  # a plain `dvc` added what the first release's file lacks
