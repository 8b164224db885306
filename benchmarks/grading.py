"""The processor time of rating forty small files: python -m benchmarks.grading [ANOTHER_CHECKOUT]

The baseline is forty starts of a Python that imports numpy, or that other checkout's command on the same files.
"""

import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.record import record
from benchmarks.timing import compare

FILES = 40
AGENT = "def move(board, side):\n    return next(cell for cell in {} if board[cell] == '.')\n"


def core_seconds(*command: str, cwd: str, source: Path) -> float:
    """Of the command and all that it starts."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    env = os.environ | {"PYTHONPATH": str(source.resolve())}
    subprocess.run([sys.executable, *command], cwd=cwd, env=env, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(other: str | None = None) -> None:
    command, rng = ["-c", "from tictac.app.cli import main; main()"], np.random.default_rng(0)
    with TemporaryDirectory() as folder:
        names = [f"student{number}.py" for number in range(FILES)]
        for name in names:
            Path(folder, name).write_text(AGENT.format(rng.permutation(9).tolist()))
        if other:
            commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], cwd=other, text=True).strip()
            taken = {
                f"rate at commit {commit}": core_seconds(
                    *command, "rate", *names, cwd=folder, source=Path(other, "src")
                )
            }
        else:
            taken = {
                "importing numpy": sum(core_seconds("-c", "import numpy", cwd=folder, source=Path()) for _ in names)
            }
        taken["tictac"] = core_seconds(*command, "grade", ".", "--out", "out", cwd=folder, source=Path("src"))
    record(
        "grading",
        compare(
            f"Grading {FILES} small files, by processor time",
            "files",
            {way: FILES / each for way, each in taken.items()},
        ),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
