"""The time of each stage in `make repro`, and of the whole. Run it in a fresh clone, where every stage has to run."""

import re
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.record import record

if __name__ == "__main__":
    if Path(".dvc/cache").exists():
        sys.exit("error: DVC would take stages from its cache here; run this in a fresh clone")
    start, seconds = time.perf_counter(), {}
    with subprocess.Popen([sys.executable, "-m", "workflow.repro"], stdout=subprocess.PIPE, text=True) as repro:
        for line in repro.stdout or ():
            print(line, end="", flush=True)
            if done := re.fullmatch(r"(\S+) \| done in (\d+) s\n", line):
                seconds[done[1]] = int(done[2])
    if repro.returncode:
        sys.exit(repro.returncode)
    seconds["whole"] = round(time.perf_counter() - start)
    record("rebuild", [{"stage": stage, "seconds": taken} for stage, taken in seconds.items()])
