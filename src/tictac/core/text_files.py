"""Opening users' text files."""

from io import BytesIO, TextIOWrapper
from pathlib import Path

from tictac.core.errors import InputError

MAX_MEGABYTES = 20  # a table of every 3x3 board fits in a fifth of that


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:  # a pipe has no size to ask for
            data = file.read(MAX_MEGABYTES * 10**6 + 1)
        if len(data) > MAX_MEGABYTES * 10**6:
            raise InputError(f"{path}: larger than the limit of {MAX_MEGABYTES} MB for a table")
        kind = _binary_kind(path, data)
        if kind:
            raise InputError(f"{path}: this is {kind}, and no table or other text")
        return TextIOWrapper(BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _binary_kind(path: Path, data: bytes) -> str | None:
    """Files that people take for an agent, and that no other encoding would mend."""
    starts = {b"\x80": "a pickle, which is never opened", b"PK\x03\x04": "a zip file", b"\x93NUMPY": "a numpy array"}
    endings = {".onnx": "an ONNX model", ".ipynb": "a notebook", ".h5": "an HDF5 file", ".pkl": starts[b"\x80"]}
    return next((kind for start, kind in starts.items() if data.startswith(start)), endings.get(path.suffix.lower()))
