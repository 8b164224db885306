"""Running trials on a Dask cluster, which schedules them and retries those of a lost worker."""

import logging
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from pathlib import Path

from distributed import Client, KilledWorker, as_completed, get_worker
from distributed.client import ClosedClientError
from distributed.comm import CommClosedError

from tictac.core.errors import InputError
from tictac.sweep.trial import Outcome, Place, Project, Trial, TrialError, run_trial


def run_on_cluster(project: Project, trials: Sequence[Trial], address: str) -> Iterator[tuple[Trial, Outcome | str]]:
    """Each trial as it ends, with its outcome or why it failed."""
    try:
        client = Client(address, timeout=15)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler at {address}: {str(error).splitlines()[0]}") from None
    # Dask reports a lost scheduler as whichever call was waiting on it, and logs tracebacks while it retries.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    with client:
        try:
            yield from _submit(client, project, trials)
        except (CancelledError, OSError, ClosedClientError):
            raise InputError(
                f"lost the Dask scheduler at {address}; finished trials are kept, so repeat the command to run the rest"
            ) from None


def _submit(client: Client, project: Project, trials: Sequence[Trial]) -> Iterator[tuple[Trial, Outcome | str]]:
    if not client.nthreads():
        print("waiting for a worker", file=sys.stderr, flush=True)
    client.wait_for_workers(1)
    has_gpus = any(worker["resources"].get("GPU") for worker in client.scheduler_info(-1)["workers"].values())
    # A task, not scattered data, which would be lost with the worker that held it.
    sent = client.submit(lambda sent: sent, project, pure=False)
    needs = {"GPU": 1} if has_gpus else None
    futures = {client.submit(_on_a_worker, sent, trial, resources=needs, pure=False): trial for trial in trials}
    for future in as_completed(futures):
        trial = futures.pop(future)  # or Dask would run it again when the worker that holds its result is lost
        try:
            yield trial, future.result()
        except CommClosedError:  # an OSError too, but the scheduler's and not this trial's
            raise
        except (TrialError, InputError, KilledWorker, OSError) as error:
            yield trial, str(error)


def _on_a_worker(project: Project, trial: Trial) -> Outcome:
    worker = get_worker()
    gpus = int(worker.state.total_resources.get("GPU", 0))
    # Not in the worker's own folder, which goes with the worker.
    return run_trial(project, trial, Place(Path.home() / ".cache/tictac", scratch=worker.local_directory, gpus=gpus))
