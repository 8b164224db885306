"""Taking every stage's fingerprint."""

import os
from pathlib import Path
from typing import Any

from tictac.core.code_hash import visible_files
from tictac.core.errors import InputError
from tictac.core.settings import validate
from tictac.game.game import CLASSIC, Game
from tictac.project.fingerprints import files_named_by, fingerprint, stage_scripts
from tictac.project.imports import ImportGraph
from tictac.project.params_file import parse
from tictac.project.pipeline import Pipeline, Stage, files_under, makers_of

LEFT_OUT = "left out of this copy: "


def take_fingerprints(pipeline: Pipeline, root: Path, settings_from: Path) -> dict[str, str]:
    """By name: one for each script in stages/, and one for each stage that a `foreach` makes of a script.

    The settings are those of the params.yaml in the folder `settings_from`.
    """
    scripts, imports = stage_scripts(root), ImportGraph(root)
    taken = {}
    for name in sorted({*scripts, *pipeline}):
        if script := scripts.get(name.partition("@")[0]):
            stage = pipeline.get(name)
            files = _further_files(stage.settings(settings_from), root, settings_from) if stage else []
            # DVC lets no stage depend on dvc.yaml. Listed here it is watched, and `check` sees every change of it.
            files += ["dvc.yaml"] * (name == "fingerprint")
            left_out = _left_out(stage, pipeline, root) if stage and name != "fingerprint" else []
            taken[name] = fingerprint(script, imports, files) + "".join(f"{LEFT_OUT}{file}\n" for file in left_out)
    return taken


def _further_files(settings: dict[str, Any], root: Path, settings_from: Path) -> list[str]:
    files = files_named_by(settings)
    for folder in [name for name in files if (root / name).is_dir()]:
        files += [Path(folder, file.relative_to(root / folder)).as_posix() for file in visible_files(root / folder)]
    for network in [file for file in files if file.endswith(".py")]:
        from tictac.vision.networks.own_check import files_read_by  # torch takes seconds to import

        files += files_read_by(network, _board(settings_from), root)
    return files


def _board(folder: Path) -> Game:
    try:
        return validate("board", parse(folder / "params.yaml").get("board"), Game)
    except InputError:  # which the stage `enumerate` is about to report
        return CLASSIC


def _left_out(stage: Stage, pipeline: Pipeline, root: Path) -> list[str]:
    """`--temp` and `--queue` run in a copy that lacks the files which git does not know. DVC_ROOT is the original.

    Listing them keeps DVC from restoring the result that the stage had without them. The stage then refuses to run.
    """
    original = Path(os.environ.get("DVC_ROOT", root)).resolve()
    if not root.resolve().is_relative_to(original / ".dvc"):
        return []
    sources = [dep for dep in stage.deps if not makers_of(dep, pipeline) and not Path(dep).is_absolute()]
    files = [file.relative_to(original) for dep in sources for file in files_under(dep, original)]
    return [file.as_posix() for file in files if not (root / file).exists()]
