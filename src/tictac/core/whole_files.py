"""Writing a file whole or not at all. Every file that we write goes through here."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tictac.core.errors import InputError
from tictac.core.paths import exists


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A new file beside `path`, with the same ending, which takes its place once the block has ended without error."""
    if exists(path) and not path.is_file():  # such as /dev/stdout, which must stay what it is
        yield path
        return
    target = path.resolve()  # so that a link stays a link
    partial = target.with_name(f".{os.getpid()}.partial.{target.name[-100:]}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch()
        if target.exists():
            shutil.copymode(target, partial)
        mode = partial.stat().st_mode
        yield partial
        partial.chmod(mode)  # some libraries make their files private
        partial.replace(target)
    except OSError as error:  # which names the partial file, or on a full disk none
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        if exists(partial):
            partial.unlink()


@contextmanager
def new_folder(option: str, path: Path) -> Iterator[Path]:
    """A folder beside `path`, which takes its place once it is complete. Nothing that is there is ever replaced."""
    if exists(path) and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{option} {path}: should be a new or empty folder")
    target = path.resolve()
    partial = target.with_name(f".{os.getpid()}.partial.{target.name[-100:]}")
    try:
        partial.mkdir(parents=True)
        yield partial
        if target.exists():
            target.rmdir()
        partial.rename(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8"))


def require_replaceable(option: str, path: Path, is_same_kind: Callable[[Path], bool]) -> None:
    """To be asked before the work. A slip such as `--csv submissions/*.py` must not write over a submission."""
    if not exists(path):
        folder = next(filter(exists, path.absolute().parents))
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise InputError(f"{option} {path}: cannot be written in {folder}")
    elif path.is_file() or path.is_dir():
        path.open("r+b").close()
        if path.stat().st_size and not is_same_kind(path):
            raise InputError(f"{option} {path}: this file holds something else; choose another name, or delete it")
