"""Printing that cannot stop the work, or take over the terminal."""

import io
import os
import sys
from typing import Any, TextIO


def printable(text: str) -> str:
    """A file's name or a student's message may hold control characters, or bytes that are no text at all."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def escape_what_cannot_be_encoded() -> None:
    """Such as Ł, where output goes to a file or a pipe in cp1252."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def outlast_the_reader() -> None:
    """For a command that has files to write: it goes on when its output is piped to `head`, which stops reading."""
    sys.stdout, sys.stderr = _Unread(sys.stdout), _Unread(sys.stderr)


class _Unread:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError:  # a broken pipe, which Windows calls an invalid argument
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
