"""How far a stage has got. `make repro` reads this from a file, since DVC stands between it and the stage."""

import os
import time
from contextlib import suppress
from pathlib import Path

from tictac.core.whole_files import write_text

VARIABLE = "TICTAC_PROGRESS_FILE"
_last_report = 0.0


def report_progress(share: float, title: str) -> None:
    global _last_report
    if VARIABLE in os.environ and time.monotonic() - _last_report > 1:
        _last_report = time.monotonic()
        with suppress(OSError):  # Windows refuses while the file is being read
            write_text(Path(os.environ[VARIABLE]), f"{share} {title}")


def read_progress(path: Path) -> tuple[float, str] | None:
    with suppress(OSError):
        share, _, title = path.read_text("utf-8").partition(" ")
        return float(share), title
    return None
