"""Checkpoints that outlive a killed stage.

DVC deletes a stage's outputs before it starts, so they are kept beside the pipeline instead.
"""

import hashlib
import os
import sys
from pathlib import Path

import numpy as np
import torch

from stages import ROOT
from stages.support.guards import remove_on_success, running_stage
from tictac.project.fingerprints import FOLDER, fingerprint
from tictac.project.imports import ImportGraph


def checkpoint_folder(name: str, *inputs: object) -> Path:
    """A folder that only a run with the same fingerprint, inputs and threads finds again. It goes on success."""
    taken = FOLDER / running_stage()
    code = taken.read_text("utf-8") if taken.is_file() else fingerprint(Path(sys.argv[0]).resolve(), ImportGraph(ROOT))
    digest = hashlib.sha256(code.encode())
    for item in (*inputs, torch.get_num_threads()):
        digest.update(np.ascontiguousarray(item).data if isinstance(item, np.ndarray) else repr(item).encode())
    folder = Path(os.environ.get("DVC_ROOT", ".")) / ".checkpoints" / f"{name}-{digest.hexdigest()[:16]}"
    remove_on_success(folder)
    return folder
