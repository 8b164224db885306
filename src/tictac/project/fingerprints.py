"""A stage's fingerprint: all that its result depends on and that dvc.yaml cannot name.

It is a text with a line for each such thing. `PATH HASH` is a module, or a file that a setting names or that a user's
network reads. `NAME==VERSION` is an installed library. The stage depends on this text, so dvc.lock holds its hash.
"""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tictac.core.code_hash import code_hash
from tictac.core.paths import local_weights
from tictac.project.imports import ImportGraph, distributions_behind, installed_version, pins
from tictac.project.params_file import flatten

FOLDER = Path("data/fingerprints")
WATCHED = Path("data/watched")  # links to the listed files that lie outside the folders which DVC watches for us

_FILE = re.compile(r"(?m)^(.+) (\w{16}|missing)$")
_NETWORK = re.compile(r"own\.[^.]+(\.file)?|unseen\.architecture")  # the keys that may name a user's network
_LIBRARY = re.compile(r"(?m)^([\w.-]+)==.*$")


def fingerprint(script: Path, imports: ImportGraph, files: Iterable[str] = ()) -> str:
    """Of `script`, all that it imports, and the further `files`, with what those of the project import."""
    root, listed, libraries = imports.root, set(files), set()
    for code in [script, *(root / name for name in listed if name.endswith(".py") and not _is_outside(name))]:
        modules, imported = imports.imported_by(code) if code.is_file() else (set(), set())
        listed |= {path.relative_to(root).as_posix() for path in modules}
        libraries |= imported
    lines = [f"{name} {code_hash(locate(name, root))}" for name in sorted(listed)]
    lines += [_library_line(name, root) for name in sorted(distributions_behind(libraries, root))]
    return "\n".join(lines) + "\n"


def stage_scripts(root: Path) -> dict[str, Path]:
    """By stage, the files of stages/ that are meant to be run."""
    paths = sorted((root / "stages").glob("[!.]*.py"))
    return {path.stem: path for path in paths if re.search(rb"(?m)^if __name__ ==", path.read_bytes())}


def files_named_by(settings: dict[str, Any]) -> list[str]:
    """The local weights, users' networks and test glyphs among those settings, by the names that they have there."""
    named = {key: value for key, value in flatten(settings).items() if isinstance(value, str)}
    weights = [value for key, value in named.items() if key.endswith(".weights") and local_weights(value)]
    networks = [value for key, value in named.items() if _NETWORK.fullmatch(key) and value.endswith(".py")]
    glyphs = [value for key, value in named.items() if key == "test_images.glyphs"]  # dvc.yaml cannot depend on a null
    return [Path(name.replace("\\", "/")).as_posix() for name in (*weights, *networks, *glyphs)]


def files_in(text: str) -> dict[str, str]:
    """The hash of each file that a fingerprint lists."""
    return dict(_FILE.findall(text))


def libraries_in(text: str) -> list[str]:
    return [found[0] for found in _LIBRARY.finditer(text)]


def changed_files(text: str, root: Path) -> list[str]:
    return [name for name, taken in files_in(text).items() if code_hash(locate(name, root)) != taken]


def changed_libraries(text: str, root: Path) -> list[str]:
    return [found[1] for found in _LIBRARY.finditer(text) if _library_line(found[1], root) != found[0]]


def locate(name: str, root: Path) -> Path:
    return root / Path(name).expanduser()


def _is_outside(name: str) -> bool:
    return Path(name).expanduser().is_absolute() or ".." in Path(name).parts


def _library_line(name: str, root: Path) -> str:
    """The version that runs. A pin that asks for another counts too, so that a new pin shows at once."""
    version = installed_version(name)
    wanted = pins(root).get(name, {version})
    return f"{name}=={version}" + ("" if version in wanted else f" (pinned: {', '.join(sorted(wanted))})")
