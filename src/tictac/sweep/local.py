"""Running trials on this machine.

Each is a process of its own, and a thread here only waits for it. A cluster on loopback would do the same, but would
take orders from every user of the machine.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from dvc.config import Config

from tictac.core.errors import InputError
from tictac.project.jobs import jobs_that_fit
from tictac.sweep.trial import Outcome, Place, Project, Trial, TrialError, run_trial, stop_trials


def run_here(
    project: Project, trials: Sequence[Trial], root: Path, workers: int | None, show: Callable[[str], object] = len
) -> Iterator[tuple[Trial, Outcome | str]]:
    """Each trial as it ends, with its outcome or why it failed. They share the cache and the checkpoints of `root`."""
    import torch

    gpus = torch.cuda.device_count()
    usual = gpus if gpus and any(trial.trains_on_gpu for trial in trials) else jobs_that_fit()
    count = min(workers or usual, len(trials))
    cache = Path(Config(str(root / ".dvc"))["cache"].get("dir") or root / ".dvc/cache")
    place, pool = Place(root, cache, gpus=gpus, is_alone=count == 1), ThreadPoolExecutor(count)
    try:
        futures = {pool.submit(run_trial, project, trial, place, show): trial for trial in trials}
        for future in as_completed(futures):
            try:
                yield futures[future], future.result()
            except (TrialError, InputError, OSError) as error:
                yield futures[future], str(error)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        stop_trials()
        pool.shutdown()
