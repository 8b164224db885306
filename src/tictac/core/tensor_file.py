"""The one stored format: named arrays in a safetensors file, described by a JSON header."""

import json
import os
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from tictac.core.errors import DamagedFileError, InputError
from tictac.core.paths import require_readable
from tictac.core.whole_files import replacing

FORMAT_VERSION = 1
NOT_TRAINED = "nothing, since its stage does not apply to this board"  # a kind of file
# A single key: safetensors writes several in a varying order, which would change the hash.
HEADER_KEY = "tictac"

Arrays = dict[str, np.ndarray]
Header = dict[str, Any]


def write_arrays(path: Path, kind: str, arrays: Mapping[str, np.ndarray], **header: Any) -> None:
    header = {"format": FORMAT_VERSION, "kind": kind, **header}
    contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    header["checksum"] = _checksum(contiguous, header)
    with replacing(path) as partial:
        try:
            save_file(contiguous, partial, {HEADER_KEY: json.dumps(header, sort_keys=True)})
        except SafetensorError as error:
            number = re.search(r"os error (\d+)", str(error))
            # It wraps the system's errors, such as a full disk, in one of its own.
            if number:
                raise OSError(int(number[1]), os.strerror(int(number[1]))) from None
            raise


def read_header(path: Path, *kinds: str) -> Header:
    """The header of a file that is one of `kinds`."""
    require_readable(path)
    try:
        with safe_open(path, "numpy") as file:
            header: Header = json.loads((file.metadata() or {})[HEADER_KEY])
        version, kind = int(header["format"]), header["kind"]
    except (SafetensorError, OSError, KeyError, TypeError, ValueError):
        raise DamagedFileError(f"{path}: not a whole safetensors file written by tictac") from None
    if version > FORMAT_VERSION:
        raise InputError(f"{path}: format {version} needs a newer release of tictac")
    if kind not in kinds:
        raise InputError(f"{path}: its kind is '{kind}', not '" + "' or '".join(kinds) + "'")
    return header


def read_arrays(path: Path, *kinds: str) -> tuple[Arrays, Header]:
    header = read_header(path, *kinds)
    with safe_open(path, "numpy") as file:
        arrays = {name: file.get_tensor(name) for name in file.offset_keys()}
    stored = header.pop("checksum", None)
    if stored is None and _wiped(arrays):
        raise DamagedFileError(f"{path}: damaged, since it holds only zeros or NaN; restore it or make it again")
    if stored is not None and stored != _checksum(arrays, header):
        raise DamagedFileError(f"{path}: damaged, since it fails its checksum; restore it or make it again")
    return arrays, header


def _checksum(arrays: Arrays, header: Header) -> str:
    """CRC-32 of the header and of each array. It is there to catch accidents, and is quick enough for every epoch."""
    layout = {name: [array.dtype.name, array.shape] for name, array in arrays.items()}
    crc = zlib.crc32(json.dumps([header, layout], sort_keys=True).encode())
    for name in sorted(arrays):
        crc = zlib.crc32(arrays[name].reshape(-1).view(np.uint8).data, crc)
    return f"{crc:08x}"


def _wiped(arrays: Arrays) -> bool:
    """The damage that shows without a checksum: nothing but zeros, or an array of nothing but NaN."""
    filled = [array for array in arrays.values() if array.size]
    zeroed = bool(filled) and not any(array.any() for array in filled)
    return zeroed or any(array.dtype.kind == "f" and np.isnan(array).all() for array in filled)
