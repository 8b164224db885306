"""Running several stages on one machine at once."""

from pathlib import Path

import psutil
from joblib import cpu_count

_BYTES_PER_JOB = 2.5e9  # the largest default stage, with its DVC
_CONTAINERS_LIMIT = Path("/sys/fs/cgroup/memory.max")  # which psutil does not look at

# Every stage computes with the `threads` of params.yaml, so together they can have more threads than there are cores.
# By default a thread that waits for the others spins, which keeps those very threads from the core. It changes no sum.
SHARING_CORES = {"OMP_WAIT_POLICY": "PASSIVE"}


def jobs_that_fit() -> int:
    """One for each core, or as many as the free memory holds."""
    memory = psutil.virtual_memory().available
    if _CONTAINERS_LIMIT.is_file() and _CONTAINERS_LIMIT.read_text().strip().isdigit():
        memory = min(memory, int(_CONTAINERS_LIMIT.read_text()))
    return max(1, min(cpu_count(only_physical_cores=True), int(memory // _BYTES_PER_JOB)))
