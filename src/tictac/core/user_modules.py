"""Importing a user's Python file."""

import importlib.util
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType


def import_file(path: Path, name: str) -> ModuleType:
    """As the module `name`. It can import the files beside it."""
    # Last on the path, so that a neighbour called random.py or timm.py does not hide the library.
    if (folder := str(path.parent.resolve())) not in sys.path:
        sys.path.append(folder)
    loader = SourceFileLoader(name, str(path.absolute()))  # which takes any ending, such as .PY
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module
