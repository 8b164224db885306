"""One script per DVC stage, run as `python -m stages.NAME`. This file prepares the process for each."""

import atexit
import ctypes
import gc
import os
import platform
import sys
from pathlib import Path
from types import TracebackType

# Importing torch and pandas makes millions of objects that never become garbage. By default Python searches them for
# some again and again as they pile up, and once more as it exits, which is a good part of a short stage's time.
gc.set_threshold(100_000)
atexit.register(gc.freeze)

ROOT = Path(__file__).resolve().parent.parent
# In a copy made by `dvc exp run --temp`, an editable install would point at the original's code.
sys.path.insert(0, str(ROOT / "src"))

from stages.support.guards import is_an_unguarded_stage, run_guarded  # noqa: E402
from tictac.core.console import escape_what_cannot_be_encoded, printable_lines  # noqa: E402
from tictac.core.errors import InputError, describe_os_error  # noqa: E402


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if isinstance(error, InputError):
        print(printable_lines(f"error: {error}"), file=sys.stderr)
    elif isinstance(error, OSError) and error.filename:
        print(printable_lines(f"error: {describe_os_error(error)}"), file=sys.stderr)
    elif isinstance(error, KeyboardInterrupt):
        print("interrupted", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, trace)


def _keep_freed_memory() -> None:
    """glibc hands it back after every training step, and getting it again can take a third of the time."""
    trim_threshold, mmap_threshold = -1, -3  # as numbered in malloc.h
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(trim_threshold, 10**9)
    mallopt(mmap_threshold, 2**25)


sys.excepthook = _report
escape_what_cannot_be_encoded()
# A notebook passes on its own backend, which this environment may lack. Stages only ever draw to files.
os.environ["MPLBACKEND"] = "agg"
if platform.libc_ver()[0] == "glibc":
    _keep_freed_memory()
if is_an_unguarded_stage():
    sys.exit(run_guarded(ROOT))
