"""A result is the same by every route."""

import json
import os
import signal
import subprocess
import sys
import time

from dvc.utils.hydra import apply_overrides

from tests.pipeline.clones import (
    EVERYTHING,
    changes,
    run_without_dvc,
    stages_run,
)
from tests.support import ENV, run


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


def test_a_training_comes_back_from_the_run_cache(clone):
    apply_overrides(clone / "params.yaml", ["thinker.epochs=2"])
    assert "train_thinker" in stages_run(run("dvc", "repro", "train_thinker", cwd=clone))
    made = [(clone / name).read_bytes() for name in ("metrics/curves/thinker.csv", "metrics/train_thinker.json")]
    run("git", "restore", "dvc.lock", "metrics", cwd=clone)
    assert "'train_thinker' is cached" in run("dvc", "repro", "--single-item", "train_thinker", cwd=clone).stdout
    assert [
        (clone / name).read_bytes() for name in ("metrics/curves/thinker.csv", "metrics/train_thinker.json")
    ] == made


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
