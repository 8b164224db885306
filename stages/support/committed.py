"""Keeping the `-S` of an earlier experiment, which stays in its file, out of the package."""

import json
import subprocess
from collections.abc import Mapping
from typing import Any

from tictac.core.errors import InputError
from tictac.project.params_file import flatten, parse


def require_committed(file: str, used: Mapping[str, Any]) -> None:
    """Stop unless each of the settings `used` has the value that it has in `file` at the last commit."""
    shown = subprocess.run(["git", "show", f"HEAD:./{file}"], capture_output=True, encoding="utf-8")
    if shown.returncode:
        raise InputError(f"{file}: only committed settings ship, and git has no commit with this file")
    committed = flatten(parse(shown.stdout))
    for key, value in flatten(used).items():
        if key not in committed or committed[key] != value:
            before = json.dumps(committed[key], default=str) if key in committed else "no such key"
            raise InputError(
                f"{key} = {json.dumps(value, default=str)}, where the last commit has {before}: only committed "
                f"settings ship; commit {file}, or go back with `make restore`, and run `make ship` again"
            )
