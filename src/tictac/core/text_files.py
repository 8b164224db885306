"""Opening users' text files."""

from pathlib import Path

from tictac.core.errors import InputError

MAX_MEGABYTES = 20  # a table of every 3x3 board fits in a fifth of that


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 10**6:
            raise InputError(f"{path}: larger than the limit of {MAX_MEGABYTES} MB for a table")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
