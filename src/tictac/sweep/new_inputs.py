"""Finding the files that a run in a copy of the project would lack without a word."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from dvc.repo import Repo


def new_inputs(repo: Repo, overrides: Iterable[str]) -> list[str]:
    """The files that some stage depends on, and that the last commit does not have."""
    root = Path(repo.root_dir)
    inputs = {dep.fs_path for stage in repo.index.stages for dep in stage.deps}
    # An override may point at another folder or file, as in render.glyphs=mine.
    inputs |= {root / value for override in overrides if (value := override.partition("=")[2].strip("'\""))}
    outputs = {Path(out.fs_path) for out in repo.index.outs}  # a run makes those itself

    def listed_by(*command: str) -> list[str]:
        names = subprocess.run(["git", *command], cwd=root, capture_output=True).stdout
        return [os.fsdecode(name) for name in names.split(b"\0") if name]

    untracked = listed_by("ls-files", "-z", "--others", "--exclude-standard")
    only_staged = listed_by("diff", "-z", "--name-only", "--no-renames", "--diff-filter=A", "HEAD")
    return [
        name
        for name in sorted(untracked + only_staged)
        if any(map((root / name).is_relative_to, inputs))
        and not any(map((root / name).is_relative_to, outputs))
        and not repo.dvcignore.is_ignored_file(str(root / name))
    ]
