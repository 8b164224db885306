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


@contextmanager
def checkpoint_folder(stage: str, *inputs: object) -> Iterator[Path]:
    """A folder that only a run with the same code and inputs finds again. Success removes it."""
    digest = hashlib.sha256(torch.__version__.encode())
    for name, module in sorted(sys.modules.items()):
        if name.partition(".")[0] in ("tictac", "stages") and module.__file__:
            digest.update(Path(module.__file__).read_bytes())
    for item in inputs:
        digest.update(item.tobytes() if isinstance(item, np.ndarray) else repr(item).encode())
    folder = Path(os.environ.get("DVC_ROOT", ".")) / ".checkpoints" / f"{stage}-{digest.hexdigest()[:16]}"
    yield folder
    shutil.rmtree(folder, ignore_errors=True)
