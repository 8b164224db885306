"""Unpacking what a course system hands over."""

import shutil
import sys
import unicodedata
import zlib
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from tictac.agents.user_code.programs import is_a_program
from tictac.agents.user_code.source import CODE_ENDINGS
from tictac.core.console import printable
from tictac.core.errors import InputError

MAX_MEGABYTES, MAX_FILES = 1000, 50_000  # of all the zips of a class together, unpacked


_NAMES_ARE_UTF8 = 0x800  # a flag of a zip's member


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def holds_code(archive: Path) -> bool:
    with suppress(BadZipFile, OSError), ZipFile(archive) as zipped:
        return any(name.lower().endswith(CODE_ENDINGS) or is_a_program(Path(name)) for name in zipped.namelist())
    return False


def _name_of(member: ZipInfo) -> str:
    """`zip` on Linux and macOS writes UTF-8 without setting the flag, and Python then reads it as code page 437."""
    name = member.filename
    if not member.flag_bits & _NAMES_ARE_UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return unicodedata.normalize("NFC", name)  # macOS stores an accent apart from its letter


class Unpacker:
    def __init__(self) -> None:
        self._bytes_left, self._files_left = MAX_MEGABYTES * 10**6, MAX_FILES

    def unpack(self, archive: Path, folder: Path) -> Path:
        """Only plain files are made, and only inside `folder`."""
        try:
            with ZipFile(archive) as zipped:
                members = [member for member in zipped.infolist() if not member.filename.endswith(("/", "\\"))]
                size = sum(member.file_size for member in members)  # zipfile never gives more than a member declares
                if size > self._bytes_left or len(members) > self._files_left:
                    raise InputError(
                        f"{archive.name}: unpacks past the limit of {MAX_MEGABYTES:,} MB or {MAX_FILES:,} files"
                    )
                self._bytes_left, self._files_left = self._bytes_left - size, self._files_left - len(members)
                folder.mkdir(parents=True)
                for member in members:
                    name = PureWindowsPath(_name_of(member))  # which knows both kinds of slash, and drives
                    if name.anchor or ".." in name.parts:
                        print(
                            printable(
                                f"note: {archive.name}: {member.filename} points outside the zip, and is left out"
                            ),
                            file=sys.stderr,
                        )
                        continue
                    target = folder.joinpath(*name.parts)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with zipped.open(member) as packed, target.open("wb") as file:
                        shutil.copyfileobj(packed, file)
        except (BadZipFile, RuntimeError, EOFError, zlib.error, OSError) as error:  # a password is a RuntimeError
            raise InputError(f"{archive.name}: cannot be unpacked ({str(error).replace(str(folder), '')})") from None
        return folder
