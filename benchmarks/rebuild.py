"""The time of each stage in `make repro`, and of the whole. Run it in a fresh clone, where every stage has to run.

Given a commit, it then rebuilds that one too, as a baseline, with the same installed packages.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.record import Row, record


def timed_rebuild(folder: Path, code: str) -> list[Row]:
    start, seconds = time.perf_counter(), {}
    command, environment = [sys.executable, "-m", "workflow.repro"], {**os.environ, "PYTHONPATH": str(folder / "src")}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as repro:
        for line in repro.stdout or ():
            print(line, end="", flush=True)
            if done := re.fullmatch(r"(\S+) \| done in (\d+) s\n", line):
                seconds[done[1]] = int(done[2])
    if repro.returncode:
        sys.exit(repro.returncode)
    seconds["whole"] = round(time.perf_counter() - start)
    return [{"code": code, "stage": stage, "seconds": taken} for stage, taken in seconds.items()]


def timed_baseline(commit: str) -> list[Row]:
    with TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "--quiet", ".", folder], check=True)
        subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=folder, check=True)
        return timed_rebuild(Path(folder), commit)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", nargs="?", metavar="COMMIT")
    baseline = parser.parse_args().baseline
    if Path(".dvc/cache").exists():
        sys.exit("error: DVC would take stages from its cache here; run this in a fresh clone")
    if baseline and subprocess.run(["git", "cat-file", "-e", f"{baseline}^{{commit}}"], check=False).returncode:
        sys.exit(f"error: {baseline} is no commit of this repository")
    record("rebuild", rows := timed_rebuild(Path.cwd(), "HEAD"))  # kept even if the baseline fails
    if baseline:
        record("rebuild", rows + timed_baseline(baseline))
