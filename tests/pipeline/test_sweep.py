"""`tictac sweep` against a real scheduler and two worker processes, all on loopback."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, suppress

import pandas as pd
import psutil
import pytest
from distributed import Client

from tests.pipeline.clones import HEAVY, commit, edit, make_clone
from tests.support import ENV, INTERRUPTIBLE, on_the_path, run, tictac
from tictac.project.git import Repository
from tictac.sweep.gpus import least_used_gpu
from tictac.sweep.plan import Planner

# A stage that tells where it ran, and that waits while a file exists.
PROBE = """
import json, os, pathlib, signal, time
signal.signal(signal.SIGINT, signal.SIG_DFL)  # or a single trial would show its traceback, with all its output
pathlib.Path(os.environ["PROBE_FOLDER"], f"started-{os.getpid()}").write_text(os.getcwd())
while pathlib.Path(os.environ["PROBE_FOLDER"], "wait").exists():
    time.sleep(0.05)
pathlib.Path("probe.json").write_text(json.dumps({"gpu": int(os.environ.get("CUDA_VISIBLE_DEVICES", -1))}))
"""
PROBE_STAGE = "\n  probe: {cmd: python probe.py, params: [seed], metrics: [probe.json: {cache: false}]}\n"


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = make_clone(
        tmp_path_factory.mktemp("sweep"), without=(*HEAVY, "dvc.lock", "metrics/studies", "experiments")
    )
    # DVC reads all of that file at every start, and these tests need only the first few stages.
    (folder / "dvc.yaml").write_text((folder / "dvc.yaml").read_text().partition("\n  render:")[0] + PROBE_STAGE)
    (folder / "probe.py").write_text(PROBE)
    commit(folder)
    return folder


@pytest.fixture
def clone(original, tmp_path, monkeypatch):
    monkeypatch.setitem(ENV, "PROBE_FOLDER", str(tmp_path))
    return shutil.copytree(original, tmp_path / "clone")


@pytest.fixture
def warm(warm_path):
    """For the tests that watch no processes. It has to come before `cluster`."""
    with on_the_path(warm_path):
        yield


@pytest.fixture
def cluster(clone, tmp_path):
    """The scheduler's address, and the workers by name. Each has one pretended GPU, and the scheduler lacks tictac."""
    file, processes = tmp_path / "scheduler.json", {}
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]

    def start(name, *arguments, **env):
        processes[name] = subprocess.Popen(
            ["dask", *arguments, *local], cwd=tmp_path, env=ENV | env, start_new_session=True
        )

    try:
        (tmp_path / "bare").mkdir()
        (tmp_path / "bare/tictac.py").write_text("raise ModuleNotFoundError")
        start("scheduler", "scheduler", "--port", "0", PYTHONPATH=str(tmp_path / "bare"))
        for name, gpu in (("one", "5"), ("two", "6")):
            options = ["--no-nanny", "--nthreads", "1", "--resources", "GPU=1", "--local-directory", tmp_path / name]
            start(name, "worker", *options, CUDA_VISIBLE_DEVICES=gpu, HOME=str(tmp_path))
        with Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads(file.read_text())["address"], processes
    finally:
        for process in processes.values():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def experiments(clone):
    return run("dvc", "exp", "list", "--name-only", cwd=clone).stdout.split()


def test_results_come_home_failures_are_listed_and_a_repeat_runs_what_is_missing(warm, clone, cluster):
    common = "sweep", "label", "--address", cluster[0], "--csv", "data/table.csv", "-S", "seed=0,1"
    done = tictac(*common, "-S", "label.turn_bonus=0,-1", cwd=clone, check=False)
    assert done.returncode == 1 and done.stderr.count("label.turn_bonus=-1: error: label.turn_bonus = -1") == 2
    assert "| label.turn_bonus=0 | labels.tie | 2 | 897 | too few seeds |" in done.stdout
    first, _ = experiments(clone)
    diff = json.loads(
        run("dvc", "metrics", "diff", "--json", "HEAD", first, "--targets", "metrics/labels.json", cwd=clone).stdout
    )
    assert diff["metrics/labels.json"]["labels.tie"]["new"] == 897
    assert first in run("dvc", "exp", "show", "--csv", cwd=clone).stdout

    again = tictac(*common, "-S", "label.turn_bonus=0,5", "--runs", "data/runs.csv", cwd=clone)
    assert "4 trials, 2 to run" in again.stderr
    runs, head = pd.read_csv(clone / "data/runs.csv"), run("git", "rev-parse", "HEAD", cwd=clone).stdout.strip()
    wanted = ["seed", "params.label.turn_bonus", "labels.tie", "commit", "overrides"]
    assert len(runs) == 4 and runs[wanted].iloc[-1].tolist() == [1, 5, 1239, head, "seed=1 label.turn_bonus=5"]
    for source in ("data/runs.csv", "sweep"):  # the table, and the experiments themselves
        assert "\n| 0 | 2 | 897 (too few seeds) |" in tictac("compare", source, "-m", "tie", cwd=clone).stdout
    table = pd.read_csv(clone / "data/table.csv").query("metric == 'labels.tie'")
    assert table["mean"].tolist() == [897, 1239] and len(experiments(clone)) == 4
    assert not run("git", "status", "--porcelain", cwd=clone).stdout


def test_each_trial_has_a_gpu_and_a_killed_workers_trial_runs_again(clone, cluster, tmp_path):
    address, processes = cluster
    (tmp_path / "wait").touch()
    command = ["tictac", "sweep", "probe", "--address", address, "-S", "seed=1,2"]
    with subprocess.Popen(command, cwd=clone, env=ENV, stdout=subprocess.PIPE, text=True) as sweep:
        try:
            wait_for(lambda: len(list(tmp_path.glob("started-*"))) == 2)
            orphans = psutil.Process(processes["one"].pid).children(recursive=True)
            processes["one"].kill()  # the worker alone, as when it runs out of memory
            wait_for(lambda: not any(map(is_alive, orphans)))
            assert len(orphans) >= 2
        finally:
            (tmp_path / "wait").unlink()
        table, _ = sweep.communicate(timeout=120)
    assert sweep.returncode == 0 and "| default | gpu | 2 | 6 | too few seeds |" in table
    assert len({path.read_text() for path in tmp_path.glob("started-*")}) == 3  # each in a clone of its own


def test_losing_the_workers_and_then_the_scheduler_gets_a_line_each(clone, cluster, tmp_path):
    address, processes = cluster
    (tmp_path / "wait").touch()
    command = ["tictac", "sweep", "probe", "--address", address, "-S", "seed=1"]
    with subprocess.Popen(command, cwd=clone, env=ENV, stderr=subprocess.PIPE, text=True) as sweep:
        try:
            wait_for(lambda: list(tmp_path.glob("started-*")))
            for name in ("one", "two"):
                processes[name].kill()
            assert "to run" in sweep.stderr.readline() and "waiting for a worker" in sweep.stderr.readline()
            processes["scheduler"].kill()
            _, errors = sweep.communicate(timeout=120)
        finally:
            (tmp_path / "wait").unlink()
    assert sweep.returncode == 1 and len(errors.splitlines()) == 1, errors
    assert f"error: lost the Dask scheduler at {address}" in errors


def test_trials_in_different_workers_of_one_machine_share_out_its_gpus(tmp_path, monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    with ExitStack() as trials:
        assert [trials.enter_context(least_used_gpu(2, tmp_path)) for _ in range(3)] == ["0", "1", "0"]
    with least_used_gpu(2, tmp_path) as first:
        assert first == "0"


def test_one_gpu_does_not_line_up_trials_that_have_no_use_for_it(tmp_path):
    planner = Planner(Repository(make_clone(tmp_path)))
    asked = [("rl_qlearn", "device=auto"), ("test@cnn", "device=auto"), ("test@cnn", "device=cpu")]
    assert [planner.trial("a", [device], [stage]).trains_on_gpu for stage, device in asked] == [False, True, False]


def test_a_project_in_a_subfolder_and_a_setting_with_its_file(warm, clone, tmp_path):
    (clone / ".git").rename(tmp_path / ".git")
    commit(tmp_path)
    tictac("sweep", "probe", "-S", "params.yaml:seed=1", "--runs", "data/runs.csv", cwd=clone)
    assert pd.read_csv(clone / "data/runs.csv")[["seed", "gpu"]].to_numpy().tolist() == [[1, -1]]
    assert len(experiments(clone)) == 1


def test_a_killed_sweep_has_written_its_finished_rows_and_opens_no_port(clone, tmp_path):
    edit(clone / "probe.py", '"wait").exists()', '"wait").exists() and "seed: 2" in open("params.yaml").read()')
    (tmp_path / "wait").touch()
    command = ["tictac", "sweep", "probe", "--workers", "1", "-S", "seed=1,2", "--runs", "data/runs.csv"]
    with subprocess.Popen(command, cwd=clone, env=ENV) as sweep:
        try:
            wait_for(lambda: len(list(tmp_path.glob("started-*"))) == 2 and (clone / "data/runs.csv").exists())
            family = [psutil.Process(sweep.pid), *psutil.Process(sweep.pid).children(recursive=True)]
            assert not any(process.net_connections() for process in family)
        finally:
            sweep.kill()
    wait_for(lambda: not any(map(is_alive, family)))
    assert pd.read_csv(clone / "data/runs.csv")["seed"].tolist() == [1]
    (tmp_path / "wait").unlink()
    assert "2 trials, 1 to run" in run(*command, cwd=clone).stderr
    assert pd.read_csv(clone / "data/runs.csv")["seed"].tolist() == [1, 2]


def test_local_trials_reuse_stages_and_only_a_clusters_push_them(warm, clone, cluster, tmp_path):
    counted = "cmd: python probe.py && cp probe.json out, deps: [probe.py], outs: [out]"
    edit(clone / "dvc.yaml", "cmd: python probe.py", counted)
    run("dvc", "remote", "add", "--default", "store", "../store", cwd=clone)
    commit(clone)
    tictac("sweep", "probe", "--workers", "1", "-S", "label.margin=1,2", cwd=clone)
    assert len(experiments(clone)) == 2
    assert len(list(tmp_path.glob("started-*"))) == 1
    assert not (tmp_path / "store").exists()
    done = tictac("sweep", "probe", "--address", cluster[0], "-S", "label.margin=3", cwd=clone)
    assert "not pushed" not in done.stderr
    assert list((tmp_path / "store").iterdir())


def test_ctrl_c_stops_a_local_sweep_and_its_trial_quietly(clone, tmp_path):
    (tmp_path / "wait").touch()
    command = [*INTERRUPTIBLE, "sweep", "probe", "-S", "seed=1"]
    with subprocess.Popen(command, cwd=clone, env=ENV, stderr=subprocess.PIPE, start_new_session=True) as sweep:
        try:
            wait_for(lambda: list(tmp_path.glob("started-*")))
            os.killpg(sweep.pid, signal.SIGINT)
            _, errors = sweep.communicate(timeout=120)
            trial = next(tmp_path.glob("started-*")).name.removeprefix("started-")
            with suppress(psutil.NoSuchProcess):
                wait_for(lambda: psutil.Process(int(trial)).status() == psutil.STATUS_ZOMBIE)
        finally:
            (tmp_path / "wait").unlink()
    assert sweep.returncode == 130 and b"Traceback" not in errors and not experiments(clone)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["nothing", "-S", "seed=1"], "is not a stage"), (["-S", "seed=[1,"], "-S takes key=value")],
)
def test_bad_arguments_get_one_line(warm, clone, arguments, message):
    done = tictac("sweep", *arguments, cwd=clone, check=False)
    assert done.returncode == 1 and message in done.stderr and len(done.stderr.splitlines()) == 1
