"""Loading an agent's file afresh, and finding its function."""

import inspect
import sys
import sysconfig
from pathlib import Path
from types import ModuleType
from typing import Any

from tictac.agents.user_code.calling import AgentFunction
from tictac.agents.user_code.convention import Convention
from tictac.agents.user_code.notebooks import Shell, notebook_cells
from tictac.agents.user_code.source import is_notebook
from tictac.core.user_modules import import_file

# The names that each style's function usually has. Kaggle takes a file's last callable, whatever its name.
USUAL_NAMES = {"tictac": ("move",), "cs50": ("minimax",), "kaggle": ("agent", "my_agent", "act", "move")}


class Instance:
    """One loading of the file and of its neighbours. It shares no state with another."""

    def __init__(self, path: Path) -> None:
        self.path, self.skipped_cells = path, list[tuple[int, BaseException]]()
        self._modules: dict[str, ModuleType] = {}
        # Under its own name where it can be, so that `multiprocessing` and `pickle` find it again.
        is_usable = "." not in path.stem and path.stem not in sys.stdlib_module_names and path.stem != "__main__"
        name, known = path.stem if is_usable else "_agent", set(sys.modules)
        self._name = name
        self._stand_in_for_main()
        try:
            self.module = self._run_notebook(name) if is_notebook(path) else import_file(path, name)
        finally:
            for new in {*sys.modules} - known | {name}:
                file = vars(sys.modules.get(new) or Path).get("__file__")
                if new == name or (isinstance(file, str) and _is_a_neighbour(Path(file), path)):
                    self._modules[new] = sys.modules.pop(new, ModuleType(new))

    def __enter__(self) -> None:
        sys.modules.update(self._modules)
        self._stand_in_for_main()

    def __exit__(self, *_: object) -> None:
        for name in self._modules:
            sys.modules.pop(name, None)

    def _stand_in_for_main(self) -> None:
        """What its author pickled while running it is stored under the module `__main__`, and is looked for there."""

        def attribute(name: str) -> Any:
            if name.startswith("__"):
                raise AttributeError(name)
            return getattr(sys.modules.get(self._name), name)

        sys.modules["__main__"].__getattr__ = attribute  # type: ignore[method-assign]

    def _run_notebook(self, name: str) -> ModuleType:
        """A cell that fails is passed over, since notebooks are full of demonstrations."""
        module = sys.modules[name] = ModuleType("__main__")
        Shell(vars(module))
        for number, cell in enumerate(notebook_cells(self.path), 1):
            try:
                exec(compile(cell, f"{self.path}, code cell {number}", "exec"), vars(module))
            except (Exception, SystemExit) as error:
                self.skipped_cells.append((number, error))
        return module

    def function(self, convention: Convention, side: str) -> AgentFunction | None:
        """A function of that name, a class of that name, or a class's method of that name."""
        usual, everything = USUAL_NAMES[convention.style], vars(self.module)
        own = [
            each for each in everything.values() if getattr(each, "__module__", None) in (*self._modules, "__main__")
        ]
        names = [convention.function] if convention.function else list(usual)
        if convention.style == "kaggle" and not convention.function:
            callables = [key for key, each in everything.items() if callable(each)]
            names = [key for key in callables if key not in ("get_ipython", "display")][-1:]
        for name in names:
            first, _, method = name.partition(".")
            holders = [each for each in own if inspect.isclass(each) and callable(getattr(each, name, None))]
            found = everything.get(first)
            if callable(found) or (found is not None and method):
                if not inspect.isclass(found) and not method:
                    return found
                holder = _made(found, convention, side) if inspect.isclass(found) else found
                methods = [getattr(holder, each, None) for each in ([method] if method else [*usual, "__call__"])]
                return next(filter(callable, methods), None)
            if holders:
                return getattr(_made(holders[-1], convention, side), name)
        return None

    def own_names(self) -> list[str]:
        return [
            key for key, each in vars(self.module).items() if getattr(each, "__module__", "") == self.module.__name__
        ]


def let_neighbours_be_imported(path: Path) -> None:
    """They come after Python's own modules, and before the installed libraries, this package included."""
    folder, libraries = str(path.parent), sysconfig.get_path("purelib")
    sys.path.insert(sys.path.index(libraries) if libraries in sys.path else len(sys.path), folder)
    if (path.parent / "tictac.py").exists() or (path.parent / "tictac/__init__.py").exists():
        for name in [name for name in sys.modules if name.partition(".")[0] == "tictac"]:
            del sys.modules[name]  # the functions that are running keep what they need


def _is_a_neighbour(file: Path, path: Path) -> bool:
    is_installed = "site-packages" in file.parts or file.is_relative_to(Path(__file__).parents[2])
    return (
        file.is_relative_to(path.parent) and not is_installed and not file.is_relative_to(sysconfig.get_path("stdlib"))
    )


def _made(kind: type, convention: Convention, side: str) -> Any:
    """A class that asks for one argument is told its side."""
    needed = [each for each in inspect.signature(kind).parameters.values() if each.default is each.empty]
    needed = [each for each in needed if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    return kind(*[".XO".index(side) if convention.style == "kaggle" else side][: len(needed)])
