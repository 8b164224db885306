"""Running a notebook's cells as Jupyter would, with no kernel.

IPython's own transformer turns each magic and shell command into a call on `get_ipython()`, which gives a `Shell` here.
"""

import ast
import json
import re
import runpy
import shlex
import sys
from pathlib import Path
from typing import Any

from tictac.agents.user_code.answers import AgentError

_MEASURING = ("time", "timeit", "prun", "capture")  # these magics run their code
_OPTIONS = re.compile(r"(-[nrplsTD] ?\S+\s+|-\w+\s+)*")  # of those, as in %timeit -n 1 -r 1 train()


def notebook_cells(path: Path) -> list[str]:
    """Its cells of code, as plain Python."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError):
        raise AgentError("it is no whole Jupyter notebook; save it again as .ipynb") from None
    return list(map(_as_python, sources))


def _as_python(cell: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # it takes half a second

    # A measured cell is its body, so that the functions in it can be found without running it.
    cell = re.sub(rf"\A\s*%%({'|'.join(_MEASURING)})\b.*", "pass", cell)
    try:
        return str(TransformerManager().transform_cell(cell))
    except SyntaxError:  # running it will say so
        return cell


class Shell:
    """What only shows or installs something is passed over, and so is every shell command."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        namespace.update(get_ipython=lambda: self, display=lambda *_, **__: None)

    def run_line_magic(self, name: str, line: str) -> Any:
        if name == "run":
            script = next(word for word in shlex.split(line) if not word.startswith("-"))
            variables = runpy.run_path(script, run_name="__main__")
            self._namespace.update({key: value for key, value in variables.items() if not key.startswith("__")})
        elif name in _MEASURING:
            code = _OPTIONS.sub("", line, count=1)
            is_an_expression = [type(statement) for statement in ast.parse(code).body] == [ast.Expr]
            caller = sys._getframe(1)  # the magic may stand in a function
            return (eval if is_an_expression else exec)(code, self._namespace, caller.f_locals)
        return None

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("writefile", "file") and not Path(shlex.split(line)[-1]).exists():  # never over a user's file
            Path(shlex.split(line)[-1]).write_text(body, "utf-8")

    def __getattr__(self, name: str) -> Any:
        return lambda *_, **__: None
