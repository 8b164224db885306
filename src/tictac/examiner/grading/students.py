"""Who is in a class, and which file holds each one's agent."""

import ast
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from tictac.agents.user_code.convention import Convention
from tictac.agents.user_code.instances import USUAL_NAMES
from tictac.agents.user_code.source import CODE_ENDINGS, imported_names, is_notebook, syntax_nodes
from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.core.paths import visible_entries
from tictac.examiner.copies import Source, files_of, is_clutter, named_by
from tictac.examiner.grading.archives import Unpacker

_LIKELY_NAMES = ("agent", "my_agent", "tictactoe", "submission", "main", "player")


class Student(NamedTuple):
    name: str
    source: Source | None
    remark: str | None = None  # without a source, why there is none


def find_students(path: Path, scratch: Path, convention: Convention, spare: Path) -> list[Student]:
    """`path` is a folder or a zip with a file, a folder or a zip for each. Zips are unpacked in `scratch`."""
    unpacker = Unpacker()
    folder = _class_folder(path.resolve() if path.is_dir() else unpacker.unpack(path, scratch / "class"), convention)
    entries = [each for each in visible_entries(folder) if not (is_clutter(each.name) or each.is_symlink())]
    entries = [each for each in entries if each != spare.resolve() and not _holds_grades(each)]
    loose = [each for each in entries if _is_code(each)]
    imported = {name for file in loose for name in imported_names(file) - {file.stem}}
    agents = [file for file in loose if file.stem not in imported or _defines(file, convention)]
    # A folder with an agent in it is a student's, even if somebody's code names it.
    theirs = [each for each in entries if each.is_dir() and any(_defines(file, convention) for file in files_of(each))]
    sources = {
        file: Source(folder, file, named_by(file, {*agents, *theirs, spare.resolve()} - {file})) for file in agents
    }
    helpers = {folder / file.relative_to(folder).parts[0] for source in sources.values() for file in source.files}

    students, left_out = {}, []
    for number, entry in enumerate(entries):
        if entry in sources:
            students[entry] = Student(entry.stem, sources[entry])
        elif entry in helpers:
            continue
        elif entry.is_dir() or _is_zip(entry):
            students[entry] = _from_a_folder(entry, scratch / str(number), unpacker, convention)
        else:
            left_out.append(entry.name)
    if left_out:
        print(printable(f"note: left out, since they hold no code: {', '.join(left_out)}"), file=sys.stderr)
    times = Counter(student.name.casefold() for student in students.values())
    return [
        each._replace(name=entry.name) if times[each.name.casefold()] > 1 else each for entry, each in students.items()
    ]


def _class_folder(folder: Path, convention: Convention) -> Path:
    """A zip often wraps the class in one more folder. That is told from a class of one by its several agents."""
    entries = [each for each in visible_entries(folder) if not is_clutter(each.name)]
    inner = [each for each in entries if each.is_dir() or _is_code(each) or _is_zip(each)]
    if len(inner) != 1 or not inner[0].is_dir() or inner[0].is_symlink():
        return folder
    files = [file for file in files_of(inner[0]) if _is_zip(file) or _defines(file, convention)]
    in_folders = {file.parent for file in files_of(inner[0]) if _is_code(file) and file.parent != inner[0]}
    return _class_folder(inner[0], convention) if len(files) > 1 or (len(in_folders) > 1 and not files) else folder


def _from_a_folder(entry: Path, scratch: Path, unpacker: Unpacker, convention: Convention) -> Student:
    name = entry.name if entry.is_dir() else entry.stem
    try:
        folder = entry if entry.is_dir() else unpacker.unpack(entry, scratch)
        files = list(files_of(folder))
        zips = list(filter(_is_zip, files))
        if not any(map(_is_code, files)) and len(zips) == 1:
            folder = unpacker.unpack(zips[0], scratch / "inner")
            files = list(files_of(folder))
    except InputError as error:
        return Student(name, None, str(error))
    code = list(filter(_is_code, files))
    if not code:
        return Student(name, None, "no .py or .ipynb file was handed in")
    fitting = [file for file in code if _defines(file, convention)]
    imported = {name for file in fitting for name in imported_names(file)}

    def unlikeliness(file: Path) -> tuple[object, ...]:
        return len(file.parts), file.stem.lower() not in _LIKELY_NAMES, file.stem in imported, is_notebook(file)

    agent = min(fitting or code, key=unlikeliness)
    others = ", ".join(file.relative_to(folder).as_posix() for file in fitting if file != agent)
    return Student(name, Source(folder, agent, files), f"the function is also in {others}" if others else None)


def _defines(file: Path, convention: Convention) -> bool:
    wanted = {convention.function.partition(".")[0]} if convention.function else set(USUAL_NAMES[convention.style])
    for node in syntax_nodes(file) if _is_code(file) else ():
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in wanted:
            return True
        for statement in node.body if isinstance(node, ast.Module) else ():  # `from helper import move`, `move = ...`
            bound = (
                [alias.asname or alias.name for alias in statement.names]
                if isinstance(statement, ast.ImportFrom)
                else []
            )
            bound += [ast.unparse(target) for target in statement.targets] if isinstance(statement, ast.Assign) else []
            if wanted.intersection(bound):
                return True
    return False


def _is_code(path: Path) -> bool:
    return path.suffix.lower() in CODE_ENDINGS and path.is_file()


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _holds_grades(path: Path) -> bool:
    """The output of an earlier grading."""
    return (path / "grades.csv").is_file() and (path / "leaderboard.html").is_file()
