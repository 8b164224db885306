"""Which of a student's files holds the agent. Their code is parsed, and none of it runs."""

import ast
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from enum import IntEnum
from pathlib import Path

from tictac.agents.user_code.convention import Convention
from tictac.agents.user_code.instances import USUAL_NAMES
from tictac.agents.user_code.programs import is_a_program, speaks_the_protocol
from tictac.agents.user_code.source import CODE_ENDINGS, imported_names, syntax_nodes
from tictac.core.code_hash import code_hash
from tictac.core.errors import InputError
from tictac.examiner.copies import files_of
from tictac.examiner.grading.archives import is_zip

# The `code_hash` of examples/starter.py and examples/gomoku_starter.py, which are not in the package.
OUR_STARTERS = ("21b2d5f9891340c8", "12a05ea87bfcaf89")


class Evidence(IntEnum):
    """That a file holds the agent. Only the files with the strongest kind are candidates."""

    NONE = 0
    IMPORTS_IT = 1
    HAS_SUCH_A_METHOD = 2
    DEFINES_IT = 3


def is_code(path: Path) -> bool:
    return (path.suffix.lower() in CODE_ENDINGS or is_a_program(path)) and not path.is_dir()


def defines_the_agent(file: Path, convention: Convention) -> bool:
    return is_code(file) and _evidence(file, convention) > Evidence.NONE


def holds_an_agent(entry: Path, convention: Convention) -> bool:
    """A zip is taken to."""
    return any(is_zip(file) or defines_the_agent(file, convention) for file in files_of(entry))


def starters_of(students_files: Sequence[Mapping[str, Path]], shared: Collection[Path]) -> set[str]:
    """The hashes of the code that was handed out: ours, the shared files, and what most students have unchanged."""
    holders = Counter(
        (name, code_hash(file)) for files in students_files for name, file in files.items() if is_code(file)
    )
    common = {code for (_, code), count in holders.items() if count > 1 and 2 * count > len(students_files)}
    return {*OUR_STARTERS, *common, *map(code_hash, shared)}


def choose_agent(files: Mapping[str, Path], convention: Convention, starters: Collection[str]) -> tuple[str, list[str]]:
    """Its name among `files`, and the starters that were passed over. Raises InputError rather than guess."""
    code = {name: file for name, file in files.items() if Path(name).suffix.lower() in CODE_ENDINGS}
    engines = {name: file for name, file in files.items() if is_a_program(Path(name)) and speaks_the_protocol(file)}
    if engines and not any(_evidence(file, convention) for name, file in code.items() if name not in engines):
        return _choose_engine(engines), []
    if not code:
        raise InputError("no .py or .ipynb file was handed in, nor a program that speaks the Gomocup protocol")
    evidence = {name: _evidence(file, convention) for name, file in code.items()}
    if not any(evidence.values()):  # the function may have any name, as on Kaggle. It is not in a file's helper
        imported = {name for file in code.values() for name in imported_names(file)}
        evidence = {name: Evidence(Path(name).stem not in imported) for name in code}
    candidates = [name for name in code if evidence[name]] or list(code)
    changed = [name for name in candidates if code_hash(code[name]) not in starters]
    passed_over = [name for name in candidates if changed and name not in changed]
    strongest = max(evidence[name] for name in changed or candidates)
    best = [name for name in changed or candidates if evidence[name] == strongest]
    if len({code_hash(code[name]) for name in best}) > 1:
        raise InputError(f"the agent may be in {' or '.join(best)}; name one with --agent-file, or in the roster")
    return min(best, key=len), passed_over


def _choose_engine(engines: Mapping[str, Path]) -> str:
    """Source before what was built from it, which may be out of date or for another system."""
    sources = [name for name in engines if Path(name).suffix.lower() not in ("", ".exe", ".jar")] or list(engines)
    if len(sources) > 1:
        raise InputError(f"the agent may be in {' or '.join(sources)}; name one with --agent-file, or in the roster")
    return sources[0]


def _evidence(file: Path, convention: Convention) -> Evidence:
    if is_a_program(file):
        return Evidence.DEFINES_IT if speaks_the_protocol(file) else Evidence.NONE
    wanted = {convention.function.partition(".")[0]} if convention.function else set(USUAL_NAMES[convention.style])
    nodes = syntax_nodes(file)
    methods = [node for each in nodes if isinstance(each, ast.ClassDef) for node in each.body]
    found = [Evidence.NONE]
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in wanted:
            found.append(Evidence.HAS_SUCH_A_METHOD if node in methods else Evidence.DEFINES_IT)
    for statement in (statement for node in nodes if isinstance(node, ast.Module) for statement in node.body):
        if isinstance(statement, ast.Assign) and wanted.intersection(map(ast.unparse, statement.targets)):
            found.append(Evidence.DEFINES_IT)
        if isinstance(statement, ast.ImportFrom) and wanted & {each.asname or each.name for each in statement.names}:
            found.append(Evidence.IMPORTS_IT)
    return max(found)
