"""Running trials on a Dask cluster, which schedules them and retries those of a lost worker."""

import logging
import pickle
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from distributed import Client, Future, KilledWorker, get_worker
from distributed.client import ClosedClientError
from distributed.comm import CommClosedError

from tictac.core.errors import InputError
from tictac.sweep.trial import Outcome, Place, Project, Trial, TrialError, run_trial

_POLL_SECONDS = 0.5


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
    """No more at a time than the workers can run, since Dask blames a worker's death on all that it has sent there."""

    # Functions without a module travel whole, and bytes stay bytes, so the scheduler needs none of our package.
    def unpack_and_run(packed_project: bytes, packed_call: bytes) -> Any:
        function, *arguments = pickle.loads(packed_call)
        return function(pickle.loads(packed_project), *arguments)

    # A task, not scattered data, which would be lost with the worker that held it.
    sent = client.submit(lambda packed: packed, pickle.dumps(project), pure=False)
    waiting, running, had_workers = list(trials), dict[Future, Trial](), True
    while waiting or running:
        workers = client.scheduler_info(-1)["workers"].values()
        if client.status != "running":
            raise ClosedClientError
        if had_workers and not workers:
            print(
                "waiting for a worker, since the scheduler has none; Ctrl-C keeps the finished trials",
                file=sys.stderr,
                flush=True,
            )
        had_workers, gpus_by_host = bool(workers), Counter[str]()
        for worker in workers:
            gpus_by_host[worker["host"]] += int(worker["resources"].get("GPU", 0))
        needs, slots = (
            ({"GPU": 1}, _gpu_slots(workers)) if gpus_by_host.total() else (None, sum(w["nthreads"] for w in workers))
        )
        while waiting and len(running) < slots:
            trial = waiting.pop(0)
            call = pickle.dumps((_on_a_worker, trial, dict(gpus_by_host)))
            running[client.submit(unpack_and_run, sent, call, resources=needs, pure=False)] = trial
        time.sleep(_POLL_SECONDS)
        for future in [future for future in running if future.done()]:
            yield running.pop(future), _outcome(future)


def _gpu_slots(workers: Iterable[dict[str, Any]]) -> int:
    return sum(min(worker["nthreads"], int(worker["resources"].get("GPU", 0))) for worker in workers)


def _outcome(future: Future) -> Outcome | str:
    try:
        return future.result()
    except CommClosedError:  # an OSError too, but the scheduler's and not this trial's
        raise
    except ModuleNotFoundError as error:
        return f"its worker lacks {error.name}; install this package on every worker"
    except (TrialError, InputError, KilledWorker, OSError) as error:
        return str(error)
    finally:
        future.release()  # or Dask would run it again when the worker that holds its result is lost


def _on_a_worker(project: Project, trial: Trial, gpus_by_host: dict[str, int]) -> Outcome:
    worker = get_worker()
    own = int(worker.state.total_resources.get("GPU", 0))
    gpus = own and max(own, gpus_by_host.get(worker.ip, 0))
    # Not in the worker's own folder, which goes with the worker.
    return run_trial(project, trial, Place(Path.home() / ".cache/tictac", scratch=worker.local_directory, gpus=gpus))
