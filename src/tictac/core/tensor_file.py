"""The one stored format: named arrays in a safetensors file, described by a JSON header."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from tictac.core.errors import InputError

FORMAT_VERSION = 1
# A single key: safetensors writes several in a varying order, which would change the hash.
HEADER_KEY = "tictac"

Arrays = dict[str, np.ndarray]
Header = dict[str, Any]


def write_arrays(path: Path, kind: str, arrays: Mapping[str, np.ndarray], **header: Any) -> None:
    """Write the file whole or not at all."""
    text = json.dumps({"format": FORMAT_VERSION, "kind": kind, **header}, sort_keys=True)
    contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    save_file(contiguous, partial, {HEADER_KEY: text})
    partial.chmod(0o644)
    partial.replace(path)


def read_header(path: Path, *kinds: str) -> Header:
    """The header of a file that is one of `kinds`."""
    try:
        with safe_open(path, "numpy") as file:
            header: Header = json.loads((file.metadata() or {})[HEADER_KEY])
        version, kind = int(header["format"]), header["kind"]
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except (SafetensorError, OSError, KeyError, TypeError, ValueError):
        raise InputError(f"{path}: not a whole safetensors file written by tictac") from None
    if version > FORMAT_VERSION:
        raise InputError(f"{path}: format {version} needs a newer release of tictac")
    if kind not in kinds:
        raise InputError(f"{path}: its kind is '{kind}', not '" + "' or '".join(kinds) + "'")
    return header


def read_arrays(path: Path, *kinds: str) -> tuple[Arrays, Header]:
    header = read_header(path, *kinds)
    with safe_open(path, "numpy") as file:
        return {name: file.get_tensor(name) for name in file.offset_keys()}, header
