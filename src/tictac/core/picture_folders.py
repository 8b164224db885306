"""The pictures in a folder."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.core.paths import visible_entries

PICTURE_ENDINGS = (
    ".jpg",
    ".jpeg",
    ".jfif",
    ".png",
    ".webp",
    ".bmp",
    ".heic",
    ".heif",
    ".avif",
    ".gif",
    ".tif",
    ".tiff",
)


def expand(given: str) -> list[str]:
    """Anything but a folder of pictures stands for itself, and gets its own message when it is judged."""
    with suppress(InputError):
        pictures = pictures_in(given)
        if pictures:
            others = [path.name for path in visible_entries(Path(given)) if str(path) not in pictures]
            if others:
                some = ", ".join(others[:5])
                if len(others) > 5:
                    some += f" and {len(others) - 5} more"
                print(printable(f"note: {given}: left out, since they are no pictures: {some}"), file=sys.stderr)
            return pictures
    return [given]


def pictures_in(given: str) -> list[str]:
    """By their contents, or else by their endings, so that a damaged one is not passed over."""
    # os.path, because pathlib raises on a name that is too long.
    if not os.path.isdir(given):  # noqa: PTH112
        return []
    from tictac.core.pictures import is_picture

    paths = visible_entries(Path(given))
    return [str(path) for path in paths if path.suffix.lower() in PICTURE_ENDINGS or is_picture(path)]
