"""The code in an agent's file, which may be a notebook."""

import ast
from contextlib import suppress
from pathlib import Path

from tictac.agents.user_code.answers import AgentError
from tictac.agents.user_code.notebooks import notebook_cells
from tictac.core.code_hash import parse_python

CODE_ENDINGS = (".py", ".ipynb")


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def syntax_nodes(path: Path) -> list[ast.AST]:
    """Of as much of it as can be read. Nothing runs."""
    with suppress(AgentError, OSError, RecursionError, MemoryError):
        pieces = [cell.encode() for cell in notebook_cells(path)] if is_notebook(path) else [path.read_bytes()]
        return [node for tree in map(parse_python, pieces) if tree for node in ast.walk(tree)]
    return []


def imported_names(path: Path) -> set[str]:
    """The top-level names of the modules that it imports."""
    nodes = syntax_nodes(path)
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names}
