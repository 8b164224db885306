"""Noticing that an agent asks this package for the answer: its solver, or one of its agents."""

import sys
import sysconfig
from pathlib import Path
from types import FrameType
from typing import Any

from tictac.core.paths import SHIPPED

_PACKAGE = Path(__file__).parents[2]
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
# A student may rate their own agent, or train it against ours in an environment.
_HONEST_CALLS = ("rate", "tournament", "record", "plot")
_HONEST_FOLDERS = (_PACKAGE / "envs", _PACKAGE / "agents/user_code")


class OracleWatch:
    """It goes by the audit event `tictac.oracle`, and by which files are opened."""

    def __init__(self) -> None:
        self.was_asked = False
        sys.addaudithook(self._note)

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        opens_a_model = (
            event == "open" and str(arguments[0]).startswith(str(SHIPPED)) and "glyphs" not in str(arguments[0])
        )
        if event == "tictac.oracle" or opens_a_model:
            self.was_asked |= not _is_honest(sys._getframe(1))


def _is_honest(frame: FrameType | None) -> bool:
    """By the function of ours that the agent's own code called."""
    called = None
    while frame:
        file = frame.f_code.co_filename
        if Path(file).is_relative_to(_PACKAGE):
            called = frame.f_code
        elif not file.startswith((*_LIBRARIES, "<frozen")):
            break
        frame = frame.f_back
    if not called:
        return False
    return called.co_name in _HONEST_CALLS or any(map(Path(called.co_filename).is_relative_to, _HONEST_FOLDERS))
