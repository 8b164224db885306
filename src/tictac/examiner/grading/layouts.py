"""What the name of an entry in a course system's export says: whose it is, which upload, and what they called it."""

import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

GRADESCOPE_METADATA = "submission_metadata.yml"

_CANVAS = re.compile(
    r"(?P<name>.+?)_(?:LATE_)?(?P<id>\d+)_(?:(?P<number>\d+)_(?P<original>.+)|(?P<typed>(?:text|link)\.html))"
)
_BLACKBOARD = re.compile(r"(?P<user>.+)_attempt_(?P<date>\d{4}(?:-\d\d){5})(?:_(?P<original>.+)|\.txt)")
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<original>.*)")
_BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<date>.*?\d{4}.*?)(?: - (?P<original>.+))?")
_GRADESCOPE = re.compile(r"submission_\d+")


class Upload(NamedTuple):
    owner: tuple[str, str]  # the course system, and its key for the student. It is the same for all their entries
    student: str
    id: str
    own_name: str  # of a file, as the student called it
    attempt: str | None = ""  # a later one sorts later, and replaces all of an earlier one. None if it cannot be read
    number: int = 0  # Canvas numbers its files, and a higher one replaces a file of the same name

    @property
    def system(self) -> str:
        return self.owner[0]


def upload_of(entry: Path) -> Upload:
    """An entry that no course system named belongs to the student whose name it has."""
    for read in (_blackboard, _moodle, _brightspace, _gradescope, _canvas, _github_classroom):
        upload = read(entry)
        if upload:
            break
    else:
        student = entry.name if entry.is_dir() else Path(_without_txt(entry.name)).stem
        upload = Upload(("", student), student, "", entry.name)
    return upload._replace(own_name=_without_txt(upload.own_name))


def is_a_receipt(entry: Path) -> bool:
    """Blackboard's note of an attempt, which is no file of the student's."""
    found = _BLACKBOARD.fullmatch(entry.name)
    return bool(found and not found["original"])


def without_copy_number(name: str) -> str:
    """Canvas turns a second upload of agent.py into agent-1.py."""
    return re.sub(r"-\d+(?=\.\w+$)", "", name)


def _without_txt(name: str) -> str:
    """Some browsers and systems add this ending to code."""
    return re.sub(r"(?i)(?<=\.py)\.txt$|(?<=\.ipynb)\.(txt|json)$", "", name)


def _canvas(entry: Path) -> Upload | None:
    found = _CANVAS.fullmatch(entry.name)
    if not found or entry.is_dir():
        return None
    own_name, number = found["original"] or found["typed"], int(found["number"] or 0)
    return Upload(("Canvas", f"{found['name']} {found['id']}"), found["name"], found["id"], own_name, number=number)


def _blackboard(entry: Path) -> Upload | None:
    found = _BLACKBOARD.fullmatch(entry.name)
    if not found:
        return None
    student = user = found["user"].rpartition("_")[2]  # after the name of the assignment
    with suppress(OSError), entry.with_name(f"{found['user']}_attempt_{found['date']}.txt").open("rb") as receipt:
        named = re.match(r"\W*Name: *(.+?)(?: \((\S+)\))?\s*$", receipt.readline(500).decode(errors="replace"))
        if named:
            student, user = named[1], named[2] or user
    return Upload(("Blackboard", found["user"]), student, user, found["original"] or entry.name, found["date"])


def _moodle(entry: Path) -> Upload | None:
    found = _MOODLE.fullmatch(entry.name)
    return Upload(("Moodle", found["id"]), found["name"], found["id"], found["original"]) if found else None


def _brightspace(entry: Path) -> Upload | None:
    found = _BRIGHTSPACE.fullmatch(entry.name)
    if not found:
        return None
    attempt = None
    # Its times have no colon, as in "Mar 1, 2026 926 AM".
    date = re.sub(r"(\d\d?)\D?(\d\d) ?([AP]M)$", r"\1:\2 \3", found["date"])
    for layout in ("%b %d, %Y %I:%M %p", "%B %d, %Y %I:%M %p", "%d %B, %Y %I:%M %p", "%d %B %Y %I:%M %p"):
        with suppress(ValueError):
            attempt = datetime.strptime(date, layout).isoformat()
    return Upload(("Brightspace", found["id"]), found["name"], found["id"], found["original"] or entry.name, attempt)


def _gradescope(entry: Path) -> Upload | None:
    """A group shares one row, with all its names and ids."""
    metadata = entry.with_name(GRADESCOPE_METADATA)
    if not (_GRADESCOPE.fullmatch(entry.name) and metadata.is_file()):
        return None
    with suppress(yaml.YAMLError, KeyError, TypeError):
        people = _read_yaml(metadata.read_bytes())[entry.name][":submitters"]
        names, ids = (", ".join(person.get(key, "") for person in people) for key in (":name", ":sid"))
        return Upload(("Gradescope", entry.name), names, ids.strip(", "), entry.name)
    return None


@lru_cache(maxsize=1)
def _read_yaml(text: bytes) -> Any:
    """The base loader makes only texts, lists and mappings, and so passes over Ruby's tags."""
    return yaml.load(text, yaml.BaseLoader)


def _github_classroom(entry: Path) -> Upload | None:
    """Its tools clone each `assignment-login` into a folder `assignment-submissions`, or `assignment-DATE`."""
    assignment = re.fullmatch(r"(.+?)-(?:submissions|\d\d-\d\d-\d{4}.*)", entry.parent.name)
    if not (assignment and entry.is_dir() and entry.name.startswith(f"{assignment[1]}-")):
        return None
    login = entry.name.removeprefix(f"{assignment[1]}-")
    return Upload(("GitHub Classroom", login), login, login, entry.name)
