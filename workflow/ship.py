"""Rebuild the trained files inside the package."""

import subprocess
import sys
from pathlib import Path

from stages.ship_agents import TRAINED_BY
from stages.support.committed import require_committed
from tictac.project.params_file import parse
from workflow.dvc_command import DVC, environment

if __name__ == "__main__":
    # Before DVC retrains anything under settings that could not ship anyway.
    for file in ("params.yaml", "release/params.yaml"):
        require_committed(file, parse(Path(file)))
    for targets in (TRAINED_BY, ["release/dvc.yaml"]):
        status = subprocess.call([*DVC, "repro", *targets], env=environment())
        if status:
            sys.exit(status)
