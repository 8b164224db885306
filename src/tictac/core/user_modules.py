"""Importing a user's Python file."""

import importlib.util
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType


def import_file(path: Path, name: str) -> ModuleType:
    """As the module `name`. It can import the files beside it."""
    folder = str(path.parent.resolve())
    if folder not in sys.path:
        sys.path.append(folder)  # last, so that a neighbour called timm.py does not hide the library
    loader = SourceFileLoader(name, str(path.absolute()))  # which takes any ending, such as .PY
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module
