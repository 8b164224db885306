"""The benchmarks, and shipping."""

import re
import sys

from dvc.utils.hydra import apply_overrides

from tests.pipeline.clones import (
    changes,
    stages_run,
)
from tests.support import run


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


def test_shipping_takes_only_committed_settings(clone):
    tiny = {"epochs": 1, "steps": 1, "scenes": 1, "validation_steps": 1}
    changed = [f"{name}.{key}={value}" for name in ("finder", "cell_reader") for key, value in tiny.items()]
    for name in ("alphazero_start", "alphazero_gomoku", "alphazero"):
        changed.append(f"{name}={{boards:[2x3x3],epochs:1,cycles:2,layers:1}}")
    apply_overrides(clone / "release/params.yaml", [*changed, "workers=0"])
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
        "start_alphazero",
        "continue_alphazero",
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
