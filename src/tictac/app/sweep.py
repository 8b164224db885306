"""A grid of DVC experiments on a Dask cluster. Dask schedules and retries; DVC caches and records."""

import logging
import os
import re
import signal
import sys
from pathlib import Path

from dask.system import CPU_COUNT
from distributed import Client, KilledWorker, as_completed

from tictac.app.sweep_project import Checkout, plan_trials
from tictac.app.sweep_trial import Trial, TrialError, run_trial
from tictac.core.errors import InputError
from tictac.report.sweep import as_markdown, over_seeds


def run_sweep(
    grid: list[str], targets: list[str], *, name: str, address: str | None, workers: int | None, csv: Path | None
) -> bool:
    """Whether every trial succeeded."""
    if not re.fullmatch(r"\w[\w-]*", name, re.ASCII):
        raise InputError(f"--name {name!r}: use letters, digits, - and _")
    checkout = Checkout()
    files, trials = checkout.metric_files(targets), plan_trials(name, grid, targets)
    missing = [trial for trial in trials if not checkout.has(trial)]
    if checkout.has_edits():
        _log("note: trials run the last commit, without your uncommitted changes")
    _log(f"{len(trials)} trials, {len(missing)} to run")
    failures = {}
    if missing:
        with _connect(address, workers, len(missing)) as client:
            failures = _run(client, checkout, missing)
    table = over_seeds([(trial.overrides, checkout.metrics(trial, files)) for trial in trials if trial not in failures])
    print(as_markdown(table))
    for trial, reason in failures.items():
        _log(f"failed: {' '.join(trial.overrides)}: {reason}")
    if csv:
        try:
            csv.parent.mkdir(parents=True, exist_ok=True)
            table.to_csv(csv, index=False, lineterminator="\n")
        except OSError as error:
            raise InputError(f"{csv}: {error.strerror}") from None
    return not failures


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
        except (TrialError, KilledWorker, OSError) as error:
            failures[trial], status = str(error), "failed"
        _log(f"[{number}/{len(trials)}] {trial.name} {status}: {' '.join(trial.overrides)}")
    return failures
