"""A grid of DVC experiments on a Dask cluster. Dask schedules and retries; DVC caches and records."""

import logging
import os
import re
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import NamedTuple

import dask.config
from dask.system import CPU_COUNT
from distributed import Client, KilledWorker, as_completed
from distributed.client import ClosedClientError
from distributed.comm import CommClosedError

from tictac.core.errors import InputError
from tictac.sweep.checkout import Checkout, plan_trials
from tictac.sweep.trial import Trial, TrialError, run_trial

# A worker only waits for its trial's process. Watching itself as often as Dask does by default takes a sixth of a core.
_IDLE_QUIETLY = {
    "distributed.worker.profile.enabled": False,
    "distributed.worker.memory.monitor-interval": "1s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.tick.interval": "500ms",
}


class Results(NamedTuple):
    metrics: dict[Trial, dict[str, object]]  # of the trials that succeeded, now or earlier
    failures: dict[Trial, str]  # why the others did not


def run_grid(grid: list[str], targets: list[str], *, name: str, address: str | None, workers: int | None) -> Results:
    if not re.fullmatch(r"\w[\w-]*", name, re.ASCII):
        raise InputError(f"--name {name!r}: use letters, digits, - and _")
    checkout = Checkout()
    files, trials = checkout.metric_files(targets), plan_trials(name, grid, targets)
    checkout.require_committed_inputs(trials)
    missing = [trial for trial in trials if not checkout.has(trial)]
    if checkout.has_edits():
        _log("note: trials run the last commit, without your uncommitted changes")
    _log(f"{len(trials)} trials, {len(missing)} to run")
    failures = {}
    if missing:
        with _connect(address, workers, len(missing)) as client, _minding_the_scheduler(client):
            failures = _run(client, checkout, missing)
    return Results({trial: checkout.metrics(trial, files) for trial in trials if trial not in failures}, failures)


@contextmanager
def _minding_the_scheduler(client: Client) -> Iterator[None]:
    """Dask reports a lost scheduler as whichever call was waiting on it, and logs tracebacks while it retries."""
    address = client.scheduler.address
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        yield
    except (CancelledError, OSError, ClosedClientError):
        raise InputError(
            f"lost the Dask scheduler at {address}; finished trials are kept, so repeat the command to run the rest"
        ) from None


def _log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _connect(address: str | None, workers: int | None, trials: int) -> Client:
    if address:
        try:
            return Client(address, timeout=15)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler at {address}: {str(error).splitlines()[0]}") from None
    return _local_cluster(workers, trials)


def _local_cluster(workers: int | None, trials: int) -> Client:
    import torch

    gpus = torch.cuda.device_count()
    count = min(workers or gpus or CPU_COUNT, trials)
    layout = {"n_workers": count, "threads_per_worker": 1}
    if gpus:  # one process, so that it can hand them out
        layout = {"n_workers": 1, "threads_per_worker": count}
    with dask.config.set(_IDLE_QUIETLY):
        client = Client(
            **layout,
            resources={"GPU": gpus} if gpus else None,
            env={"OMP_NUM_THREADS": os.environ.get("OMP_NUM_THREADS", str(max(1, CPU_COUNT // count)))},
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.ERROR,
        )
    client.run(_outlast_interrupts)
    return client


def _outlast_interrupts() -> None:
    """Ctrl-C stops the trials and the client, which then closes the workers without a traceback."""
    signal.signal(signal.SIGINT, lambda *_: None)  # not SIG_IGN, which the trials would inherit


def _run(client: Client, checkout: Checkout, trials: list[Trial]) -> dict[Trial, str]:
    """Bring each result home as it arrives. Returns why the others failed."""
    if not client.nthreads():
        _log("waiting for a worker")
    client.wait_for_workers(1)
    has_gpus = any(worker["resources"].get("GPU") for worker in client.scheduler_info(-1)["workers"].values())
    # A task, not scattered data, which would be lost with the worker that held it.
    project = client.submit(lambda sent: sent, checkout.project(), pure=False)
    needs = {"GPU": 1} if has_gpus else None
    futures = {client.submit(run_trial, project, trial, resources=needs, pure=False): trial for trial in trials}
    failures = {}
    for number, future in enumerate(as_completed(futures), 1):
        trial = futures[future]
        try:
            bundle, not_pushed = future.result()
            checkout.receive(trial, bundle)
            status = f"done, but not pushed ({not_pushed})" if not_pushed else "done"
        except CommClosedError:  # an OSError too, but the scheduler's and not this trial's
            raise
        except (TrialError, KilledWorker, OSError) as error:
            failures[trial], status = str(error), "failed"
        _log(f"[{number}/{len(trials)}] {trial.name} {status}: {' '.join(trial.overrides)}")
    return failures
