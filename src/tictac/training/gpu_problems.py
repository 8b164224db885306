"""Why a machine's NVIDIA card goes unused."""

import os
import shutil
import subprocess

import torch


def why_no_cuda() -> str | None:
    """Why torch cannot use this machine's NVIDIA card, and the remedy. None if it can, or if there is no card."""
    another_build = "install the build of torch that pytorch.org/get-started gives for this card and driver"
    if torch.cuda.is_available():
        try:  # torch calls a GPU available even if it was built without code for it, as recent builds are for a V100
            torch.ones(1, device="cuda").add(1).item()
        except RuntimeError as error:
            return f"torch {torch.__version__} cannot run on it ({str(error).splitlines()[0]}); {another_build}"
        return None
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return None  # hidden on purpose
    card = _nvidia_card()
    if not card:
        return None
    if torch.version.cuda is None:
        return f"torch {torch.__version__} was built without CUDA, and this machine has an {card}; {another_build}"
    return f"torch's CUDA {torch.version.cuda} does not start on this {card}; update the driver, or {another_build}"


def _nvidia_card() -> str | None:
    """The first card and its driver, by the driver's own tool."""
    tool = shutil.which("nvidia-smi")
    if not tool:
        return None
    query = [tool, "--query-gpu=name,driver_version", "--format=csv,noheader"]
    listed = subprocess.run(query, capture_output=True, text=True)
    if listed.returncode or not listed.stdout.strip():
        return None
    name, _, driver = listed.stdout.splitlines()[0].rpartition(", ")
    return f"NVIDIA {name.removeprefix('NVIDIA ')} with driver {driver}"
