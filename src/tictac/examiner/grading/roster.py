"""The roster: who is in a class, which entries of the hand-in are theirs, and which file holds their agent.

An *entry* is a file or a folder at the top of the hand-in. Each ends in one student's row, or is named as left out.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from tictac.agents.user_code.convention import Convention
from tictac.core.console import printable
from tictac.core.csv_tables import GUARD
from tictac.core.errors import InputError
from tictac.core.paths import visible_entries
from tictac.core.text_tables import read_table
from tictac.examiner.copies import is_clutter
from tictac.examiner.grading.agent_files import defines_the_agent, holds_an_agent, is_code
from tictac.examiner.grading.archives import Unpacker, is_zip
from tictac.examiner.grading.layouts import GRADESCOPE_METADATA, Upload, upload_of

_BETWEEN_ENTRIES = " | "  # in the column `files`; Windows allows no bar in a name


class Row(NamedTuple):
    student: str
    id: str  # in the course system, if the hand-in has one
    entries: tuple[str, ...]
    agent: str | None = None  # by the student's own name for it; None until it has been chosen
    problem: str | None = None  # why there is no agent
    remarks: tuple[str, ...] = ()


class HandIn(NamedTuple):
    folder: Path
    entries: list[Path]
    owner: str | None = None  # the student, if all of it is one student's


def open_hand_in(
    path: Path, scratch: Path, unpacker: Unpacker, convention: Convention, spare: Collection[Path]
) -> HandIn:
    """`path` is a folder, a zip or one student's file. `spare` are the teacher's own files, which are no entries."""
    if is_code(path):
        return HandIn(path.resolve().parent, [path.resolve()], path.stem)

    def entries_of(folder: Path) -> list[Path]:
        entries = (each for each in visible_entries(folder) if not is_clutter(each.name) and not _holds_grades(each))
        return [each for each in entries if each not in spare]

    folder = path.resolve() if path.is_dir() else unpacker.unpack(path, scratch)
    while True:  # a zip often wraps the class in one more folder
        inner = [each for each in entries_of(folder) if each.is_dir() or is_code(each) or is_zip(each)]
        if len(inner) != 1 or not inner[0].is_dir() or inner[0].is_symlink() or upload_of(inner[0]).system:
            break
        within = entries_of(inner[0])
        is_an_export = any(upload_of(each).system for each in within)
        is_a_wrapper = len(within) == 1 and within[0].is_dir() and sum(map(Path.is_dir, entries_of(within[0]))) > 1
        if not (is_an_export or is_a_wrapper or sum(holds_an_agent(each, convention) for each in within) > 1):
            break
        if not is_an_export:
            _note(f"the folder {inner[0].name} is taken for the class; if it is one student's, say so with --roster")
        _name_as_left_out([each for each in entries_of(folder) if each != inner[0]], "they lie beside the class")
        folder = inner[0]

    entries = entries_of(folder)
    with_an_agent = [each for each in entries if holds_an_agent(each, convention)]
    is_one_students = len(with_an_agent) == 1 and defines_the_agent(with_an_agent[0], convention)
    if is_one_students and is_zip(path) and not upload_of(with_an_agent[0]).system:
        return HandIn(folder, entries, path.stem)
    return HandIn(folder, entries)


def find_students(hand_in: HandIn) -> list[Row]:
    """By the names of the entries alone. The agents are still to be chosen."""
    if hand_in.owner:
        return [Row(hand_in.owner, "", tuple(entry.name for entry in hand_in.entries))]
    by_owner: dict[tuple[str, str], dict[Path, Upload]] = defaultdict(dict)
    for entry in hand_in.entries:
        if entry.name != GRADESCOPE_METADATA and not entry.is_symlink():
            upload = upload_of(entry)
            by_owner[upload.owner][entry] = upload
    # A course system says whose a file is. A loose file with no code beside it may as well be the teacher's.
    rows = [
        _latest_upload(uploads)
        for (system, _), uploads in by_owner.items()
        if system
        or any(entry.is_dir() or is_zip(entry) or is_code(Path(each.own_name)) for entry, each in uploads.items())
    ]
    times = Counter(row.student.casefold() for row in rows)
    return [
        row._replace(student=f"{row.student} ({row.id or row.entries[0]})")
        if times[row.student.casefold()] > 1
        else row
        for row in rows
    ]


def _latest_upload(uploads: dict[Path, Upload]) -> Row:
    attempts = {upload.attempt for upload in uploads.values()}
    latest = max(uploads.values(), key=lambda upload: upload.attempt or "")
    if None in attempts and len(uploads) > 1:
        problem = "the dates of the uploads cannot be read; keep only the latest in the roster"
        return Row(latest.student, latest.id, tuple(entry.name for entry in uploads), problem=problem)
    entries = tuple(entry.name for entry, upload in uploads.items() if upload.attempt == latest.attempt)
    remarks = (f"the latest of {len(attempts)} uploads was taken",) if len(attempts) > 1 else ()
    return Row(latest.student, latest.id, entries, remarks=remarks)


def name_what_is_left_out(hand_in: HandIn, rows: Sequence[Row]) -> None:
    taken = {name for row in rows for name in row.entries}
    left_out = [entry for entry in hand_in.entries if entry.name not in taken]
    ours = [entry for entry in left_out if upload_of(entry).system or entry.name == GRADESCOPE_METADATA]
    _name_as_left_out(ours, "they are earlier uploads, the course system's own, or in no row of the roster")
    _name_as_left_out(
        [entry for entry in left_out if entry not in ours],
        "they are nobody's; --shared gives a file to everyone, and --roster to one student",
    )


def as_table(rows: Sequence[Row]) -> pd.DataFrame:
    lines = [
        [row.student, row.id, _BETWEEN_ENTRIES.join(row.entries), row.agent, row.problem, "; ".join(row.remarks)]
        for row in rows
    ]
    return pd.DataFrame(lines, columns=["student", "id", "files", "agent", "problem", "remarks"])


def read_roster(path: Path, hand_in: HandIn) -> list[Row]:
    """A teacher's correction of what `as_table` gave. A row without an agent gets the usual choice."""
    header, lines, _ = read_table(path, ("student", "files"))
    known = {entry.name for entry in hand_in.entries}
    rows: list[Row] = []
    for number, line in lines.items():
        cells = {name.lower(): re.sub(GUARD, "", cell) for name, cell in zip(header, line, strict=False)}
        entries = tuple(filter(None, (name.strip() for name in cells.get("files", "").split(_BETWEEN_ENTRIES.strip()))))
        row = Row(cells.get("student", ""), cells.get("id", ""), entries, cells.get("agent") or None)
        if not row.student or row.student.casefold() in {other.student.casefold() for other in rows}:
            raise InputError(f"{path}, line {number}: each row needs a student, with a name that no other row has")
        for name in entries:
            if name not in known:
                raise InputError(f"{path}, line {number}: the hand-in has no entry {name}; part entries with a |")
            if any(name in other.entries for other in rows):
                raise InputError(f"{path}, line {number}: {name} is in two rows; --shared gives a file to everyone")
        rows.append(row)
    return rows


def _holds_grades(path: Path) -> bool:
    """The output of an earlier grading."""
    return (path / "grades.csv").is_file() and (path / "leaderboard.html").is_file()


def _name_as_left_out(entries: Sequence[Path], reason: str) -> None:
    if entries:
        _note(f"left out {', '.join(entry.name for entry in entries)}, since {reason}")


def _note(text: str) -> None:
    print(printable(f"note: {text}"), file=sys.stderr)
