"""Starting a Gomocup engine that comes as a file: C, C++, Java, JavaScript, or a program named pbrain-NAME."""

import hashlib
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from tictac.agents.user_code.answers import AgentError

_C, _CPP = (".c",), (".cpp", ".cc", ".cxx")
PROGRAM_ENDINGS = (*_C, *_CPP, ".java", ".jar", ".js", ".mjs")
_PREFIX = "pbrain-"  # as the protocol names its programs


def is_a_program(path: Path) -> bool:
    return path.suffix.lower() in PROGRAM_ENDINGS or path.name.lower().startswith(_PREFIX)


def speaks_the_protocol(path: Path) -> bool:
    """By its name, or by the commands that its source spells out."""
    if path.name.lower().startswith(_PREFIX) or path.suffix.lower() == ".jar":
        return True
    source = path.read_bytes()
    return all(re.search(rb"""(?i)["'`]""" + command, source) for command in (b"START", b"BOARD"))


def command_for(path: Path) -> list[str]:
    """It is compiled first if need be, with the files of its language beside it that are no programs themselves."""
    ending = path.suffix.lower()
    if ending in (*_C, *_CPP):
        compiler, endings = ("cc", _C) if ending in _C else ("c++", _CPP)
        sources = [path, *_helpers(path, endings)]
        return [str(_built([compiler, "-O2", "-pthread", *sources, "-lm", "-o"], "engine", path) / "engine")]
    if ending == ".java":
        helpers = _helpers(path, (".java",))
        if not helpers:  # then its class may have any name
            return ["java", str(path)]
        package = re.search(r"(?m)^\s*package\s+([\w.]+)", path.read_text("utf-8", "replace"))
        classes = _built(["javac", path, *helpers, "-d"], ".", path)
        return ["java", "--class-path", str(classes), f"{package[1]}.{path.stem}" if package else path.stem]
    runners = {".jar": ["java", "-jar"], ".js": ["node"], ".mjs": ["node"], ".py": [sys.executable]}
    return [*runners.get(ending, []), str(path)]


def _helpers(path: Path, endings: tuple[str, ...]) -> list[Path]:
    def has_main(file: Path) -> bool:
        return bool(re.search(rb"\bmain\s*\(", file.read_bytes()))

    others = [file for file in sorted(path.parent.iterdir()) if file.suffix.lower() in endings and file != path]
    return [file for file in others if not (has_main(file) and has_main(path))]


def _built(command: list[str | Path], output: str, path: Path) -> Path:
    """The folder that the command has filled. It is kept, since a tournament starts an engine many times."""
    inputs = [*(word for word in command if isinstance(word, Path)), *sorted(path.parent.glob("*.h*"))]
    digest = hashlib.sha256(b"\0".join(file.read_bytes() for file in inputs if file.is_file()))
    folder = Path.home() / ".cache" / "tictac" / digest.hexdigest()[:32]
    if folder.is_dir():
        return folder
    if not shutil.which(command[0]):
        raise AgentError(f"it needs {command[0]}, which is not installed")
    folder.parent.mkdir(parents=True, exist_ok=True)
    partial = Path(mkdtemp(dir=folder.parent))
    try:
        done = subprocess.run([*command, partial / output], capture_output=True, text=True, errors="replace")
        if done.returncode:
            lines = done.stderr.replace(f"{path.parent}/", "").splitlines() or [""]
            raise AgentError(
                f"it does not compile: {next((each for each in lines if 'error' in each), lines[0])[:200]}"
            )
        if (partial / output).is_file():
            _make_executable(partial / output)
        with suppress(OSError):  # another process was quicker
            partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return folder


def _make_executable(file: Path) -> None:
    """In a sandbox a file keeps the mode that it was made with, so the linker's own attempt does nothing."""
    program = file.read_bytes()
    file.unlink()
    file.touch(0o700, exist_ok=False)
    file.write_bytes(program)
