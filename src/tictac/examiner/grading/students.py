"""From a hand-in to each student's files, under their own names, and the agent among them."""

from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tictac.agents.user_code.convention import Convention
from tictac.core.errors import InputError
from tictac.examiner.copies import Source, files_of, with_shared
from tictac.examiner.grading.agent_files import choose_agent, is_code, starters_of
from tictac.examiner.grading.archives import Unpacker, holds_code, is_zip
from tictac.examiner.grading.layouts import is_a_receipt, upload_of, without_copy_number
from tictac.examiner.grading.roster import HandIn, Row

Files = dict[str, Path]  # by the student's own name for each


class Student(NamedTuple):
    row: Row
    source: Source | None  # None if the row has a problem


def prepare_students(
    hand_in: HandIn,
    rows: Sequence[Row],
    *,
    unpacker: Unpacker,
    scratch: Path,  # for the students' zips
    convention: Convention,
    shared: Collection[Path] = (),
    agent_file: str | None = None,  # the name that the assignment asked for
) -> list[Student]:
    gathered = []
    for number, row in enumerate(rows):
        try:
            files, remarks = _own_files(
                [hand_in.folder / name for name in row.entries], unpacker, scratch / str(number)
            )
            gathered.append((row._replace(remarks=(*row.remarks, *remarks)), files))
        except InputError as error:
            gathered.append((row._replace(problem=row.problem or str(error)), {}))
    starters = starters_of([files for _, files in gathered], shared)

    students = []
    for row, files in gathered:
        try:
            students.append(_with_an_agent(row, files, convention, starters, shared, agent_file))
        except InputError as error:
            students.append(Student(row._replace(problem=str(error)), None))
    return students


def _with_an_agent(
    row: Row,
    files: Files,
    convention: Convention,
    starters: Collection[str],
    shared: Collection[Path],
    agent_file: str | None,
) -> Student:
    if row.problem:
        raise InputError(row.problem)
    if row.agent and row.agent not in files:
        raise InputError(f"the roster names the agent {row.agent}, but the files are {', '.join(files) or 'none'}")
    as_asked = {name: file for name, file in files.items() if PurePosixPath(name).name == agent_file}
    agent, passed_over = (row.agent, []) if row.agent else choose_agent(as_asked or files, convention, starters)
    source, replaced = with_shared(Source(files, agent), shared)
    remarks = [f"{name} is the unchanged starter, and was passed over" for name in passed_over]
    remarks += [f"its own {name} was used, and not the shared one" for name in replaced]
    return Student(row._replace(agent=agent, remarks=(*row.remarks, *remarks)), source)


def _own_files(entries: Sequence[Path], unpacker: Unpacker, scratch: Path) -> tuple[Files, list[str]]:
    """And remarks on those that were replaced."""
    files: Files = {}
    remarks: list[str] = []

    def add(name: str, file: Path) -> None:
        if name in files:
            remarks.append(f"{name} was handed in more than once, and the last was taken")
        files[name] = file

    for entry in sorted(entries, key=lambda entry: upload_of(entry).number):
        upload = upload_of(entry)
        if entry.is_dir():
            for file in files_of(entry):
                add(file.relative_to(entry).as_posix(), file)
        elif not is_a_receipt(entry) and not entry.is_symlink():
            name = without_copy_number(upload.own_name) if upload.system == "Canvas" else upload.own_name
            add(name, entry)
            if not is_code(Path(name)) and not is_zip(entry):  # the number may be its author's, as in model-2.json
                files[upload.own_name] = entry

    # A zip with no code in it is data, such as a model of Stable-Baselines3, and stays shut.
    for depth in range(2):  # a student's zip may hold another
        for number, (name, file) in enumerate(list(files.items())):
            if is_zip(file) and (holds_code(file) or not any(is_code(Path(each)) for each in files)):
                folder = unpacker.unpack(files.pop(name), scratch / f"{depth}-{number}")
                for inner in files_of(folder):
                    add((PurePosixPath(name).parent / inner.relative_to(folder).as_posix()).as_posix(), inner)
    return files, remarks
