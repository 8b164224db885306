"""The best agents of a graded class, found again from the folder of its grades."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from tictac.agents.player import Player
from tictac.agents.user_code.process import CodeOptions
from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.whole_files import write_text
from tictac.examiner.copies import Source, sandboxed
from tictac.examiner.grading.archives import Unpacker
from tictac.examiner.grading.roster import Row, find_students, open_hand_in
from tictac.examiner.grading.students import prepare_students
from tictac.game.game import Game

RECORD = "graded.json"


class Grading(BaseModel):
    """What was graded, and how. The ranks are here too, since a teacher may edit or move grades.csv."""

    submissions: str  # the folder or zip, as seen from the record's own folder
    board: Game
    options: CodeOptions
    ranks: dict[str, int]  # of each student whose agent could be rated
    roster: list[Row] | None = None  # a record of an earlier release has none
    shared: list[str] = []  # as seen from the record's own folder too


class Leader(NamedTuple):
    name: str
    rank: int
    load: Callable[[], Player]  # each call starts a confined process
    source: Source


def write_record(
    out: Path,
    submissions: Path,
    game: Game,
    options: CodeOptions,
    ranks: dict[str, int],
    roster: list[Row],
    shared: Sequence[Path],
) -> None:
    def from_out(path: Path) -> str:
        with suppress(ValueError):  # on Windows, there is no way from one drive to another
            return os.path.relpath(path.resolve(), out.resolve())
        return str(path.resolve())

    grading = Grading(
        submissions=from_out(submissions),
        board=game,
        options=options,
        ranks=ranks,
        roster=roster,
        shared=list(map(from_out, shared)),
    )
    write_text(out / RECORD, json.dumps(grading.model_dump(), indent=1) + "\n")


def read_record(path: Path) -> Grading | None:
    """None if the file is not one."""
    with suppress(OSError, ValueError):
        return Grading.model_validate(json.loads(path.read_bytes()))
    return None


def leaders_of(out: Path, grading: Grading, count: int | None, scratch: Path) -> list[Leader]:
    """Their files are copied to `scratch` now, as they are now."""
    path = (out.resolve() / grading.submissions).resolve()
    if not exists(path):
        raise InputError(f"{out}: its submissions are no longer at {path}; put them back, or grade them again")
    unpacker, convention = Unpacker(), grading.options.convention
    shared = [(out.resolve() / each).resolve() for each in grading.shared]
    hand_in = open_hand_in(path, scratch / "class", unpacker, convention, spare=[out.resolve(), *shared])
    present = {entry.name for entry in hand_in.entries}
    rows = [row for row in grading.roster or find_students(hand_in) if present.issuperset(row.entries)]
    students = prepare_students(
        hand_in, rows, unpacker=unpacker, scratch=scratch / "unpacked", convention=convention, shared=shared
    )
    # An earlier release named each student after their entry.
    names = [
        (student, [*student.row.entries, *(Path(each).stem for each in student.row.entries)]) for student in students
    ]
    sources = {printable(name): student.source for student, old_names in names for name in old_names}
    sources |= {printable(student.row.student): student.source for student in students}
    best = sorted(grading.ranks, key=grading.ranks.__getitem__)[:count]
    if not best:
        raise InputError(f"{out}: none of its agents could be rated")
    leaders = []
    for number, name in enumerate(best):
        source = sources.get(name)
        if not source:
            raise InputError(f"{out}: the agent of {name} is no longer in {path}; grade the class again")
        load = sandboxed(source, scratch / str(number), grading.board, grading.options)
        leaders.append(Leader(name, grading.ranks[name], load, source))
    return leaders
