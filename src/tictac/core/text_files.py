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
        return TextIOWrapper(BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
