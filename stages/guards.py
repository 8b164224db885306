"""Stopping a stage whose result DVC would credit to the wrong code or the wrong files."""

import os
from pathlib import Path

from stages.code_hash import FOLDER, ROOT, fingerprint, stage_scripts
from tictac.core.errors import InputError


def require_fresh_stage() -> None:
    """`--single-item` skips the stage `fingerprint`, so new code could run under its old fingerprint."""
    stage = os.environ.get("DVC_STAGE", "").partition("@")[0].rpartition(":")[2]  # of release/dvc.yaml:NAME@KEY
    if stage != "fingerprint" and (script := stage_scripts().get(stage)):
        _require_fresh(stage, script)


def require_fresh_network(file: str) -> None:
    if "DVC_STAGE" in os.environ:
        _require_fresh(file, ROOT / file)


def _require_fresh(name: str, script: Path) -> None:
    taken = (ROOT / FOLDER / name).read_text("utf-8") if (ROOT / FOLDER / name).exists() else ""
    if changed := set(fingerprint(script).splitlines()) ^ set(taken.splitlines()):
        what = min(changed).split()[0].partition("==")[0]
        raise InputError(
            f"{what} has changed since the fingerprint of {name} was taken; "
            "run `dvc repro fingerprint` first, or leave out --single-item"
        )


def require_whole_copy(folder: Path) -> None:
    """`--temp` and `--queue` run in a copy that lacks the files which git does not know. DVC_ROOT is the original."""
    original = Path(os.environ.get("DVC_ROOT", "."))
    if folder.is_absolute() or not Path.cwd().is_relative_to(original.resolve() / ".dvc"):
        return
    files = (path.relative_to(original) for path in sorted((original / folder).glob("*/[!.]*")))
    if missing := [
        file.as_posix() for file in files if not file.exists() and file.name.lower() not in ("thumbs.db", "desktop.ini")
    ]:
        raise InputError(f"{', '.join(missing)}: left out of this run's copy of the project; `git add` them first")
