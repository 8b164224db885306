"""A benchmark's tracked table, which the manual's figures are written from.

It imports little, since Linux counts the memory of the process that starts a stage into that stage's peak.
"""

import csv
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from tictac.core.whole_files import replacing

FOLDER = Path("metrics/studies/benchmarks")

Row = Mapping[str, object]


def _git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], text=True).strip()


def record(name: str, rows: Sequence[Row]) -> None:
    """Each row gets the commit and the command that made it. Other results do not count as edits."""
    edits = _git("status", "--porcelain", "--untracked-files=no", "--", ":!metrics", ":!dvc.lock")
    words = [Path(word).name if Path(word).is_absolute() else word for word in sys.orig_argv[1:]]  # no private folders
    origin = {
        "commit": _git("rev-parse", "HEAD"),
        "uncommitted_edits": bool(edits),
        "command": shlex.join(["python", *words]),
    }
    path = FOLDER / f"{name}.csv"
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [*rows[0], *origin], lineterminator="\n")
        writer.writeheader()
        writer.writerows({**row, **origin} for row in rows)
    print(f"Wrote {path}")
