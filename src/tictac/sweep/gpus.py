"""Sharing out a machine's GPUs among trials, whichever worker process runs them."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def least_used_gpu(gpus: int, home: Path) -> Iterator[str]:
    """One of CUDA_VISIBLE_DEVICES, or else of the machine's `gpus`. A trial's lock ends with its process."""
    names = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(map(str, range(gpus)))).split(",")
    for others in count():  # how many other trials are on it
        for name in names:
            lock = FileLock(home / ".checkpoints/gpus" / f"{socket.gethostname()}-{name.replace('/', '-')}-{others}")
            with suppress(Timeout):
                lock.acquire(blocking=False)
            if lock.is_locked:
                try:
                    yield name
                finally:
                    lock.release()
                return
