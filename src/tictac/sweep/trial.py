"""One trial of a sweep, on a Dask worker: a DVC experiment in a clone of its own."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import get_worker

_gpus_in_use: set[str] = set()
_gpus_lock = threading.Lock()


class TrialError(Exception):
    """A command failed. The message is the line of its output that says why."""


@dataclass(frozen=True)
class Trial:
    name: str
    overrides: tuple[str, ...]
    targets: tuple[str, ...]


@dataclass(frozen=True)
class Project:
    """All that a worker needs, so that it needs no shared disk."""

    bundle: bytes  # of git, up to the commit
    commit: str
    remote: tuple[str, str] | None  # the name and address of DVC's default remote


def run(*command: str | Path, cwd: Path, env: dict[str, str] | None = None, stdin: int | None = None) -> str:
    done = subprocess.run(
        command, cwd=cwd, env=env, stdin=stdin, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        lines = done.stderr.strip().splitlines() or [f"{command[0]} ended with status {done.returncode}"]
        raise TrialError(next((line for line in lines if line.lower().startswith("error:")), lines[-1]))
    return done.stdout


def run_tethered(*command: str | Path, cwd: Path, env: dict[str, str]) -> None:
    """The command ends with this process, however that ends."""
    theirs, ours = os.pipe()
    try:
        run(sys.executable, "-P", Path(__file__).with_name("tether.py"), *command, cwd=cwd, env=env, stdin=theirs)
    finally:
        os.close(theirs)
        os.close(ours)


def run_trial(project: Project, trial: Trial) -> tuple[bytes, str | None]:
    """The experiment as a git bundle, and why its outputs could not be pushed, if so."""
    with TemporaryDirectory(dir=get_worker().local_directory) as scratch, _environment() as env:
        clone, bundle = Path(scratch, "clone"), Path(scratch, "project.bundle")
        bundle.write_bytes(project.bundle)
        run("git", "clone", "--quiet", bundle, clone, cwd=bundle.parent)

        def dvc(*arguments: str) -> None:
            run_tethered(sys.executable, "-m", "dvc", *arguments, cwd=clone, env=env)

        options = [f"--set-param={override}" for override in trial.overrides]
        if project.remote:
            dvc("remote", "add", "--local", "--default", "--force", *project.remote)
            options.append("--pull")
        dvc("exp", "run", "--name", trial.name, *options, "--", *trial.targets)
        result = Path(scratch, "result.bundle")
        run("git", "bundle", "create", result, f"--glob=refs/exps/*/{trial.name}", f"^{project.commit}", cwd=clone)
        try:
            if project.remote:
                dvc("push", "--run-cache", "--with-deps", "--", *trial.targets)
        except TrialError as error:
            return result.read_bytes(), str(error)
        return result.read_bytes(), None


@contextmanager
def _environment() -> Iterator[dict[str, str]]:
    """This worker's Python first, and one of its GPUs that no other trial has."""
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    env.pop("DVC_ROOT", None)
    env.pop("MKL_NUM_THREADS", None)  # Dask sets it to 1, and torch would obey it over OMP_NUM_THREADS
    count = int(get_worker().state.total_resources.get("GPU", 0))
    if not count:
        yield env
        return
    gpus = env.get("CUDA_VISIBLE_DEVICES", ",".join(map(str, range(count)))).split(",")
    with _gpus_lock:
        gpu = min(gpus, key=lambda name: name in _gpus_in_use)
        _gpus_in_use.add(gpu)
    try:
        yield {**env, "CUDA_VISIBLE_DEVICES": gpu}
    finally:
        _gpus_in_use.discard(gpu)
