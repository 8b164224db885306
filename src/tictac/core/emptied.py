"""What a result looks like once it has gone stale and been emptied."""

from pathlib import Path


def is_gone(path: Path) -> bool:
    """Whether that result has been emptied, or was never made."""
    if path.is_dir():
        return not any(path.glob("[!.]*"))
    return not path.is_file() or (path.stat().st_size < 4 and path.read_bytes() == nothing(path))


def nothing(path: Path) -> bytes:
    """The least that a reader of that kind of file takes."""
    return b"{}\n" if path.suffix in (".json", ".yaml", ".yml") else b"\n"
