"""One script per DVC stage, run as `python -m stages.NAME`."""

import sys
from pathlib import Path
from types import TracebackType

# In a copy made by `dvc exp run --temp`, an editable install would point at the original's code.
sys.path.insert(0, str(Path(__file__).parent.parent / "src"))

from tictac.core.errors import InputError  # noqa: E402


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if isinstance(error, InputError):
        print(f"error: {error}", file=sys.stderr)
    elif isinstance(error, KeyboardInterrupt):
        print("interrupted", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, trace)


sys.excepthook = _report
