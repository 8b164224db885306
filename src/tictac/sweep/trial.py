"""One trial, here or on a Dask worker: a run of the pipeline in a copy of the working tree."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from configobj import ConfigObj
from dvc.utils.cli_parse import to_path_overrides
from dvc.utils.hydra import apply_overrides

from tictac.core.tether import tethered
from tictac.project.git import NOBODY, Changes, Repository, unpack
from tictac.project.jobs import SHARING_CORES
from tictac.project.pipeline import is_result, read_pipeline
from tictac.sweep.gpus import least_used_gpu

_lock = threading.Lock()
_tethers: set[IO[str]] = set()


class TrialError(Exception):
    """A command failed. The message is the line of its output that says why."""


@dataclass(frozen=True)
class Trial:
    name: str
    overrides: tuple[str, ...]
    targets: tuple[str, ...]
    options: tuple[str, ...] = ()  # further ones for `dvc repro`
    trains_on_gpu: bool = False  # if there is one


@dataclass(frozen=True)
class Project:
    """All that a worker needs, so that it needs no shared disk."""

    archive: bytes  # of the working tree
    ignored_inputs: Changes
    remote: tuple[str, str] | None  # the name and address of DVC's default remote


class Place(NamedTuple):
    """What a trial gets from the machine that it runs on."""

    home: Path  # holds .checkpoints, from which a killed trial resumes
    cache: Path | None = None  # DVC's, if it is to be shared
    scratch: str | None = None
    gpus: int = 0
    is_alone: bool = False  # whether no other trial runs beside it


class Outcome(NamedTuple):
    changes: Changes  # to the files that git holds
    not_pushed: str | None  # why its outputs could not be sent to the remote


def run_trial(project: Project, trial: Trial, place: Place, show: Callable[[str], object] = len) -> Outcome:
    """`show` gets each line that DVC prints."""
    with TemporaryDirectory(prefix="tictac-trial-", dir=place.scratch) as scratch, _environment(place) as env:
        copy = _lay_out(project, Path(scratch), place.cache)

        def dvc(*arguments: str) -> None:
            _run_tethered([sys.executable, "-m", "dvc", *arguments], copy.root, env, show)

        # Not `dvc exp run`, which would point DVC_ROOT at this copy, and so lose the checkpoints with it.
        overridden = to_path_overrides(trial.overrides)
        with _lock:  # Hydra's parser is not made for threads
            for file, overrides in overridden.items():
                apply_overrides(copy.root / file, overrides)
        options = [*trial.options, "--pull"] if project.remote else trial.options
        dvc("repro", *options, "--", *trial.targets)
        pipeline, differing = read_pipeline(copy.root), [*copy.differing("HEAD"), *copy.untracked()]
        changes = copy.contents(path for path in differing if path in overridden or is_result(path, pipeline))
        try:
            if project.remote:
                dvc("push", "--run-cache", "--with-deps", "--", *trial.targets)
        except TrialError as error:
            return Outcome(changes, str(error))
        return Outcome(changes, None)


def stop_trials() -> None:
    """All that this process is running."""
    with _lock:
        for tether in _tethers:
            tether.close()


def _lay_out(project: Project, folder: Path, cache: Path | None) -> Repository:
    unpack(project.archive, folder)
    copy = Repository(folder)
    copy.run("init", "--quiet", "--template=")
    copy.run("add", "--all", "--force")
    copy.run("commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message", "The working tree", env=NOBODY)
    (folder / ".git/info").mkdir(exist_ok=True)
    (folder / ".git/info/exclude").write_text("".join(f"/{path}\n" for path in project.ignored_inputs), "utf-8")
    for path, data in project.ignored_inputs.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data or b"")
    # Not through DVC's own class for this file, which cannot write a path with accents.
    config = ConfigObj(str(folder / ".dvc/config.local"), encoding="utf-8")
    if cache:
        config["cache"] = {"dir": str(cache)}
    if project.remote:
        name, address = project.remote
        config.update({"core": {"remote": name}, f'remote "{name}"': {"url": address}})
    config.write()
    return copy


def _run_tethered(command: Sequence[str], cwd: Path, env: dict[str, str], show: Callable[[str], object]) -> None:
    """The command ends with this process, however that ends."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(tethered(command), cwd=cwd, env=env, encoding="utf-8", errors="replace", **pipes) as process:  # type: ignore[call-overload]
        with _lock:
            _tethers.add(process.stdin)
        lines = []
        for line in process.stdout:
            show(line)
            if line.strip():
                lines.append(line.strip())
        status = process.wait()
        with _lock:
            _tethers.discard(process.stdin)
    if status:
        errors = [line for line in lines if line.lower().startswith("error:")]
        raise TrialError((errors or lines[-1:] or [f"dvc ended with status {status}"])[0])


@contextmanager
def _environment(place: Place) -> Iterator[dict[str, str]]:
    """This Python first, and the GPU that has the fewest other trials."""
    env = {**os.environ, "DVC_ROOT": str(place.home), "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    if not place.is_alone:
        env |= SHARING_CORES
    if not place.gpus:
        yield env
        return
    with least_used_gpu(place.gpus, place.home) as gpu:
        yield {**env, "CUDA_VISIBLE_DEVICES": gpu}
