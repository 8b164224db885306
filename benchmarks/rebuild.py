"""The time of `make repro`, stage by stage, and then of the README's experiment on the heatmap.

Both run in a fresh clone of the last commit, and then in one of the baseline if a commit is given, with the same
installed packages. Last, plain `dvc repro` runs in another clone of the last commit, and has to give the same bytes.
The table is written after each, so a later one that fails loses nothing.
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
from tictac.project.params_file import parse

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


def fresh_clone(commit: str, folder: Path) -> Path:
    subprocess.run(["git", "clone", "--quiet", ".", folder], check=True)
    subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=folder, check=True)
    return folder


def measure(commit: str, clone: Path) -> Iterator[list[Row]]:
    """The rows of the rebuild, and then that of the experiment."""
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
        folder = Path(arguments.keep or scratch).resolve()
        plain = fresh_clone("HEAD", folder / "plain")
        for commit in filter(None, ("HEAD", baseline)):
            for further in measure(commit, fresh_clone(commit, folder / commit)):
                rows += further
                record("rebuild", rows)
        record("rebuild", [*rows, {"code": "HEAD", "stage": "plain", "seconds": timed(["dvc", "repro"], plain)[0]}])
        side_by_side = subprocess.check_output(["git", "show", "HEAD:dvc.lock"], cwd=folder / "HEAD")
        if parse(plain / "dvc.lock") != parse(side_by_side):
            sys.exit("error: `dvc repro` and `make repro` gave different results")


if __name__ == "__main__":
    main()
