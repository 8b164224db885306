"""The best agents of a graded class, found again from the folder of its grades."""

import json
import os
from collections.abc import Callable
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
from tictac.examiner.copies import sandboxed
from tictac.examiner.grading.students import find_students
from tictac.game.game import Game

RECORD = "graded.json"


class Grading(BaseModel):
    """What was graded, and how. The ranks are here too, since a teacher may edit or move grades.csv."""

    submissions: str  # the folder or zip, as seen from the record's own folder
    board: Game
    options: CodeOptions
    ranks: dict[str, int]  # of each student whose agent could be rated


class Leader(NamedTuple):
    name: str
    rank: int
    load: Callable[[], Player]  # each call starts a confined process


def write_record(out: Path, submissions: Path, game: Game, options: CodeOptions, ranks: dict[str, int]) -> None:
    path = submissions.resolve()
    with suppress(ValueError):  # on Windows, there is no way from one drive to another
        path = Path(os.path.relpath(path, out.resolve()))
    grading = Grading(submissions=str(path), board=game, options=options, ranks=ranks)
    write_text(out / RECORD, json.dumps(grading.model_dump(), indent=1) + "\n")


def read_record(path: Path) -> Grading | None:
    """None if the file is not one."""
    with suppress(OSError, ValueError):
        return Grading.model_validate(json.loads(path.read_bytes()))
    return None


def leaders_of(out: Path, grading: Grading, count: int, scratch: Path) -> list[Leader]:
    """Their files are copied to `scratch` now, as they are now."""
    path = (out.resolve() / grading.submissions).resolve()
    if not exists(path):
        raise InputError(f"{out}: its submissions are no longer at {path}; put them back, or grade them again")
    students = find_students(path, scratch / "unpacked", grading.options.convention, spare=out)
    sources = {printable(student.name): student.source for student in students}
    best = sorted(grading.ranks, key=grading.ranks.__getitem__)[:count]
    if not best:
        raise InputError(f"{out}: none of its agents could be rated")
    leaders = []
    for number, name in enumerate(best):
        source = sources.get(name)
        if not source:
            raise InputError(f"{out}: the agent of {name} is no longer in {path}; grade the class again")
        load = sandboxed(source, scratch / str(number), grading.board, grading.options)
        leaders.append(Leader(name, grading.ranks[name], load))
    return leaders
