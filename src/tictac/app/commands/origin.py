"""`tictac origin`: what made a result."""

import json
from pathlib import Path

from tictac.core.console import printable_lines
from tictac.core.errors import InputError
from tictac.core.paths import find_project, require_readable
from tictac.project.fingerprints import FOLDER
from tictac.project.origin import Origins


def show_origin(file: Path, *, as_json: bool) -> bool:
    """Whether the result is up to date."""
    require_readable(file)
    root = find_project(file.absolute().parent)
    if not root:
        raise InputError(f"{file}: lies in no checkout of the project, whose dvc.lock would say what made it")
    origins, path = Origins(root), (file.parent.resolve() / file.name).relative_to(root).as_posix()
    stage = origins.maker_of(path)
    if not stage:
        raise InputError(f"{file}: no stage of dvc.yaml makes it; a study's table has each row's in its column origin")
    origin, problem = origins.origin([stage]), origins.why_file_is_stale(path)
    if as_json:
        print(json.dumps({"file": path, "stage": stage, "problem": problem, **origin}, default=str))
        return not problem
    lines = [f"{path}, from the stage {stage}, is " + (f"out of date: {problem}." if problem else "up to date.")]
    titles = {
        "settings": "The settings of that stage's last run, and of those before it",
        "code": f"Their fingerprints, whose files in {FOLDER.as_posix()} list the modules and libraries",
        "inputs": "Their input files",
    }
    for part, title in titles.items():
        lines += ["", title, *(f"  {key}: {value}" for key, value in origin[part].items())] if origin[part] else []
    print(printable_lines("\n".join(lines)))
    return not problem
