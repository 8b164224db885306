"""Keeping the `-S` of an earlier experiment, which stays in its file, out of the package."""

import json
import subprocess
from collections.abc import Mapping
from typing import Any

from tictac.core.errors import InputError
from tictac.project.params_file import parse


def require_committed(file: str, used: Mapping[str, Any]) -> None:
    """Stop unless each of the settings `used` has the value that it has in `file` at the last commit."""
    shown = subprocess.run(["git", "show", f"HEAD:./{file}"], capture_output=True, encoding="utf-8")
    if shown.returncode:
        raise InputError(f"{file}: only committed settings ship, and git has no commit with this file")
    committed = _flat(parse(shown.stdout))
    for key, value in _flat(used).items():
        if key not in committed or committed[key] != value:
            before = json.dumps(committed[key], default=str) if key in committed else "no such key"
            raise InputError(
                f"{key} = {json.dumps(value, default=str)}, where the last commit has {before}: only committed "
                f"settings ship; commit {file}, or go back with `git restore {file}`, and run `make ship` again"
            )


def _flat(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
    return flat
