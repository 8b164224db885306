"""A stage's fingerprint: all that its result depends on and that dvc.yaml cannot name.

It is a text with a line for each such thing. `PATH HASH` is a module, or a file that a setting names or that a user's
network reads. `NAME==VERSION` is an installed library. The stage depends on this text, so dvc.lock holds its hash.
"""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tictac.core.code_hash import code_hash, visible_files
from tictac.core.errors import InputError
from tictac.core.paths import local_weights
from tictac.core.settings import validate
from tictac.game.game import Game
from tictac.project.imports import ImportGraph, distributions_behind, installed_version
from tictac.project.params_file import PARAMS, flatten, parse
from tictac.project.pipeline import Pipeline

FOLDER = Path("data/fingerprints")

_FILE = re.compile(r"(?m)^(.+) (\w{16}|missing)$")
_LIBRARY = re.compile(r"(?m)^([\w.-]+)==(.*)$")
_NETWORK = re.compile(r"own\.[^.]+(\.file)?|unseen\.architecture")  # the keys that may name a user's network
_MAY_BE_NULL = ("test_images.glyphs", "qlearn.start_from")  # so dvc.yaml cannot depend on the paths that they hold


def take_fingerprints(pipeline: Pipeline, root: Path, settings_from: Path) -> dict[str, str]:
    """By name: one for each script in stages/, and one for each stage that a `foreach` makes of a script.

    The settings are those of the params.yaml in the folder `settings_from`.
    """
    scripts, imports = stage_scripts(root), ImportGraph(root)
    taken = {}
    for name in sorted({*scripts, *pipeline} - {"fingerprint"}):
        script = scripts.get(name.partition("@")[0])
        if not script:
            continue
        files = files_named_by(pipeline[name].settings(settings_from)) if name in pipeline else []
        if name in pipeline and set(files) & set(pipeline[name].outs):
            raise InputError(f"{name} cannot start from a file that it writes itself; name a copy of it")
        if name == "check":  # it looks for the user's learners there, and DVC lets no stage depend on that file
            files.append("dvc.yaml")
        taken[name] = fingerprint(script, imports, _with_what_they_read(files, root, settings_from))
    return taken


def fingerprint(script: Path, imports: ImportGraph, files: Iterable[str] = ()) -> str:
    """Of `script`, all that it imports, and the further `files`, with what those of the project import."""
    root, listed, libraries = imports.root, set(files), set()
    further_code = [root / name for name in listed if name.endswith(".py") and is_inside(name)]
    for code in filter(Path.is_file, [script, *further_code]):
        modules, imported = imports.imported_by(code)
        listed |= {path.relative_to(root).as_posix() for path in modules}
        libraries |= imported
    lines = [f"{name} {code_hash(locate(name, root))}" for name in sorted(listed)]
    lines += [f"{name}=={installed_version(name)}" for name in sorted(distributions_behind(libraries))]
    return "\n".join(lines) + "\n"


def stage_scripts(root: Path) -> dict[str, Path]:
    """By stage, the files of stages/ that are meant to be run."""
    paths = sorted((root / "stages").glob("[!.]*.py"))
    return {path.stem: path for path in paths if re.search(rb"(?m)^if __name__ ==", path.read_bytes())}


def files_named_by(settings: dict[str, Any]) -> list[str]:
    """The local weights, users' networks, test glyphs and tables among those settings, as they are written there."""
    found = []
    for key, value in flatten(settings).items():
        if not isinstance(value, str):
            continue
        is_weights = key.endswith(".weights") and local_weights(value)
        is_network = _NETWORK.fullmatch(key) and value.endswith(".py")
        if is_weights or is_network or key in _MAY_BE_NULL:
            found.append(Path(value.replace("\\", "/")).as_posix())
    return found


def _with_what_they_read(names: list[str], root: Path, settings_from: Path) -> list[str]:
    """A folder stands for its files, and a user's network for all that it imports or opens."""
    files = list(names)
    for name in names:
        if (root / name).is_dir():
            files += [Path(name, file.relative_to(root / name)).as_posix() for file in visible_files(root / name)]
        elif name.endswith(".py"):
            from tictac.vision.networks.own_check import files_read_by  # torch takes seconds to import

            files += files_read_by(name, validate("board", parse(settings_from / PARAMS).get("board"), Game), root)
    return files


def files_in(text: str) -> dict[str, str]:
    """The hash of each file that a fingerprint lists."""
    return dict(_FILE.findall(text))


def changed_files(text: str, root: Path) -> list[str]:
    return [name for name, taken in files_in(text).items() if code_hash(locate(name, root)) != taken]


def changed_libraries(text: str) -> list[str]:
    return [f"the library {name}" for name, version in _LIBRARY.findall(text) if installed_version(name) != version]


def locate(name: str, root: Path) -> Path:
    return root / Path(name).expanduser()


def is_inside(name: str) -> bool:
    """Whether that path stays in the project's folder."""
    return not (Path(name).expanduser().is_absolute() or ".." in Path(name).parts)
