"""A stage's fingerprint: all that its result depends on and that dvc.yaml cannot name.

It is a text with a line for each such thing. `PATH HASH` is a module, or a file that a setting names or that a user's
network reads. `NAME==VERSION` is an installed library. The stage depends on this text, so dvc.lock holds its hash.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tictac.core.code_hash import code_hash, visible_files
from tictac.core.errors import InputError
from tictac.core.own_files import is_own_file
from tictac.core.paths import SHIPPED, local_weights
from tictac.core.settings import validate
from tictac.game.game import Game
from tictac.project.imports import ImportGraph, distributions_behind, installed_version
from tictac.project.params_file import PARAMS, flatten, parse
from tictac.project.pipeline import Pipeline

FOLDER = Path("data/fingerprints")

_FILE = re.compile(r"(?m)^(.+) (\w{16}|missing)$")
_LIBRARY = re.compile(r"(?m)^([\w.-]+)==(.*)$")
_NETWORK = re.compile(r"own\.[^.]+(\.file)?|unseen\.architecture")  # the keys that may name a user's network
# These may be null, so dvc.yaml cannot depend on the paths that they hold.
_MAY_BE_NULL = ("test_images.glyphs", "test_images.folder", "qlearn.start_from")
_OVERLOOKED = re.compile(r'[."](size|nfiles)[."]')  # DVC's run cache ignores a setting of either name, at any depth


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
        settings = pipeline[name].settings(settings_from) if name in pipeline else {}
        if name in pipeline and set(files_named_by(settings).values()) & set(pipeline[name].outs):
            raise InputError(f"{name} cannot start from a file that it writes itself; name a copy of it")
        files = _files_behind(settings, root, settings_from)
        if name == "check":  # it looks for the user's learners there, and DVC lets no stage depend on that file
            files.append("dvc.yaml")
        lines = [json.dumps({key: value}, default=str) + "\n" for key, value in flatten(settings).items()]
        taken[name] = fingerprint(script, imports, files) + "".join(filter(_OVERLOOKED.search, lines))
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


def files_named_by(settings: dict[str, Any]) -> dict[str, str]:
    """By key, the local weights, users' code, folders of pictures and tables among those settings."""
    found = {}
    for key, value in flatten(settings).items():
        if not isinstance(value, str):
            continue
        is_weights = key.endswith(".weights") and local_weights(value)
        is_code = (_NETWORK.fullmatch(key) or key == "label.method") and value.endswith(".py")
        if is_weights or is_code or key in _MAY_BE_NULL:
            found[key] = Path(value.replace("\\", "/")).as_posix()
    return found


def _files_behind(settings: dict[str, Any], root: Path, settings_from: Path) -> list[str]:
    """Those that are named. A folder stands for its files, and a user's code for all that it imports or opens."""
    files = []
    for key, name in files_named_by(settings).items():
        if key == "test_images.folder":
            files += _pictures_and_their_reader(name, root)
        elif (root / name).is_dir():
            files += [
                name,
                *(Path(name, file.relative_to(root / name)).as_posix() for file in visible_files(root / name)),
            ]
        elif is_own_file(name):
            board = validate("board", parse(settings_from / PARAMS).get("board"), Game)
            files += _read_by_code(key, name, settings, board, root)
        else:
            files.append(name)
    return files


def _pictures_and_their_reader(folder: str, root: Path) -> list[str]:
    from tictac.dataset.labels_file import files_of_labelled_folder

    inside = [*files_of_labelled_folder(locate(folder, root)), Path("labels.csv")]  # which counts even if missing
    networks = [f"src/tictac/{SHIPPED.name}/{name}.safetensors" for name in ("finder", "cell_reader")]
    return [*(Path(folder, file).as_posix() for file in inside), *networks]


def _read_by_code(key: str, file: str, settings: dict[str, Any], board: Game, root: Path) -> list[str]:
    if key == "label.method":
        from tictac.dataset.own_labels import files_read_by_labels

        return files_read_by_labels(file, board, root)
    from tictac.vision.networks.own_check import files_read_by  # torch takes seconds to import

    section = settings.get(key.removesuffix(".file"))
    args = section.get("args") if isinstance(section, dict) else None
    return files_read_by(file, board, root, args if isinstance(args, dict) else None)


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
