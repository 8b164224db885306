"""Checkpoints that outlive a killed stage.

DVC deletes a stage's outputs before it starts, so they are kept beside the pipeline instead.
"""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch

from stages.code_hash import ROOT, code_hash


@contextmanager
def checkpoint_folder(stage: str, *inputs: object) -> Iterator[Path]:
    """A folder that only a run with the same code and inputs finds again. Success removes it."""
    digest = hashlib.sha256(torch.__version__.encode())
    for path in _loaded_code():
        digest.update(code_hash(path).encode())
    for item in inputs:
        digest.update(item.tobytes() if isinstance(item, np.ndarray) else repr(item).encode())
    folder = Path(os.environ.get("DVC_ROOT", ".")) / ".checkpoints" / f"{stage}-{digest.hexdigest()[:16]}"
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def _loaded_code() -> list[Path]:
    """The project's files that this process has imported."""
    names = {getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())}
    paths = {Path(name).resolve() for name in names if isinstance(name, str)}
    folders = [ROOT / name for name in ("src", "stages", "own")]
    return sorted(path for path in paths if any(map(path.is_relative_to, folders)))
