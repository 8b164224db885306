"""Finding the user's learners."""

from pathlib import Path

from stages import files
from tictac.project.pipeline import read_pipeline


def declared_learners() -> list[str]:
    """The table of a stage that has been dropped from dvc.yaml stays on the disk, and must not be rated."""
    outs = [out for name, stage in read_pipeline(Path()).items() if name != "check" for out in stage.outs]
    return sorted(out for out in outs if Path(out).parent == files.LEARNERS and out.endswith(".safetensors"))
