"""Making an agent's random numbers repeatable, in its own process.

numpy, numba and torch are seeded when the agent imports them, since importing them for that alone would take seconds.
"""

import importlib.util
import random
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_source = random.Random()  # of the seeds of all the others


def seed_generators(seed: int) -> None:
    """The global ones now, and from now on any that is made without a seed."""
    _source.seed(seed)
    random.seed(seed)
    if not any(isinstance(finder, _SeedOnImport) for finder in sys.meta_path):
        sys.meta_path.insert(0, _SeedOnImport())
        plain = random.Random.seed
        random.Random.seed = lambda self, a=None, version=2: plain(self, _next_seed() if a is None else a, version)  # type: ignore[method-assign]
        random.seed = random.seed.__self__.seed  # type: ignore[attr-defined]
    for name, seed_library in _LIBRARIES.items():
        if name in sys.modules:
            seed_library(sys.modules[name])


def _next_seed() -> int:
    return _source.getrandbits(32)


def _seed_numpy(module: Any) -> None:
    module.bit_generator.randbits = _source.getrandbits  # where `default_rng()` gets its entropy
    module.seed(_next_seed())


def _seed_numba(module: Any) -> None:
    for pointer in (module._helperlib.rnd_get_np_state_ptr(), module._helperlib.rnd_get_py_state_ptr()):
        module._helperlib.rnd_seed(pointer, _next_seed())


_LIBRARIES = {
    "numpy.random": _seed_numpy,
    "numba": _seed_numba,
    "torch": lambda module: module.manual_seed(_next_seed()),
}


class _SeedOnImport:
    def __init__(self) -> None:
        self._asking = False

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in _LIBRARIES or self._asking:
            return None
        self._asking = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._asking = False
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_seed(module: ModuleType) -> None:
                run(module)
                _LIBRARIES[name](module)

            spec.loader.exec_module = run_and_seed  # type: ignore[method-assign]
        return spec
