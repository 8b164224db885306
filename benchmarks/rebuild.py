"""The time of `make repro`, stage by stage, and then of the README's experiment on the heatmap.

Both run in a fresh clone of the last commit, and then in one of the baseline if a commit is given, with the same
installed packages. The table is written after each, so a later one that fails loses nothing.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.record import Row, record

EXPERIMENT = ["dvc", "exp", "run", "-S", "heatmap.tiles=[0.05,0.9,0.05]"]


def timed(module: list[str], folder: Path) -> tuple[int, str]:
    """The seconds that `python -m` takes, and what it prints."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "PYTHONPATH": str(folder / "src")}
    start, lines = time.perf_counter(), []
    command = [sys.executable, "-m", *module]
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            print(line, end="", flush=True)
            lines.append(line)
    if process.returncode:
        sys.exit(process.returncode)
    return round(time.perf_counter() - start), "".join(lines)


def measure(commit: str, clone: Path) -> Iterator[list[Row]]:
    """The rows of the rebuild, and then that of the experiment."""
    subprocess.run(["git", "clone", "--quiet", ".", clone], check=True)
    subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=clone, check=True)
    whole, printed = timed(["workflow.repro"], clone)
    seconds = {stage: int(taken) for stage, taken in re.findall(r"(?m)^(\S+) \| done in (\d+) s$", printed)}
    yield [{"code": commit, "stage": stage, "seconds": taken} for stage, taken in {**seconds, "whole": whole}.items()]
    subprocess.run(["git", "add", "--all"], cwd=clone, check=True)
    author = ["-c", "user.name=benchmark", "-c", "user.email=benchmark"]  # git may not know the user
    subprocess.run(["git", *author, "commit", "--quiet", "--allow-empty", "-m", "Rebuild"], cwd=clone, check=True)
    yield [{"code": commit, "stage": "experiment", "seconds": timed(EXPERIMENT, clone)[0]}]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", nargs="?", metavar="COMMIT")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the clones there, with their results")
    arguments = parser.parse_args()
    baseline = arguments.baseline
    if baseline and subprocess.run(["git", "cat-file", "-e", f"{baseline}^{{commit}}"], check=False).returncode:
        sys.exit(f"error: {baseline} is no commit of this repository")
    rows: list[Row] = []
    with TemporaryDirectory() as scratch:
        for commit in filter(None, ("HEAD", baseline)):
            for further in measure(commit, Path(arguments.keep or scratch, commit).resolve()):
                rows += further
                record("rebuild", rows)


if __name__ == "__main__":
    main()
