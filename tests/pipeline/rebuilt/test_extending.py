"""The manual's page on adding to the pipeline, run as it is written."""

import json
import re
import shutil
import sys

import pandas as pd
import pytest

from tests.pipeline.clones import (
    edit,
    stages_run,
)
from tests.support import ENV, ROOT, run
from tictac import api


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
