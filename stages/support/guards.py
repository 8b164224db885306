"""Keeping dvc.lock true.

DVC hashes a stage's settings and inputs after the stage has ended, and knows its code by its fingerprint alone. So a
stage may start only under a fresh fingerprint, and may succeed only if all of these are still as it found them.

`python -m stages.NAME` therefore runs twice. The first process is the guard: it checks, runs the same command as its
child, and checks again. The child is the stage, and its exit status says whether it succeeded, however it ended.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from tictac.core.errors import InputError
from tictac.project.params_file import PARAMS, flatten, parse, refuse_decimal_commas

if TYPE_CHECKING:
    from tictac.project.pipeline import Stage

_GUARDS_FOLDER = "TICTAC_GUARD"  # for the child: where it finds its settings, and lists its checkpoints
_THREAD_COUNTS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def running_stage() -> str:
    """Its name in dvc.yaml, such as train_own@mine. Empty unless DVC started this process."""
    return re.sub(r"^[^@]*dvc\.yaml:", "", os.environ.get("DVC_STAGE", ""))


def settings_file() -> Path:
    """params.yaml, or the guard's copy of it, so that an edit which is undone again changes nothing."""
    if _GUARDS_FOLDER not in os.environ:
        return PARAMS
    copy = _copy_of(PARAMS, os.environ[_GUARDS_FOLDER])
    return copy if copy.is_file() else PARAMS


def _copy_of(path: Path, folder: str) -> Path:
    return Path(folder, hashlib.sha256(bytes(path.resolve())).hexdigest())


def remove_on_success(checkpoints: Path) -> None:
    """Not before, since a stage that fails while it saves, or for a changed input, can still resume from them."""
    if _GUARDS_FOLDER in os.environ:
        with Path(os.environ[_GUARDS_FOLDER], "checkpoints").open("a", encoding="utf-8") as listed:
            print(checkpoints.absolute(), file=listed)


def is_an_unguarded_stage() -> bool:
    is_starting = sys.argv[:1] == ["-m"]  # as it is while Python looks for the module
    module = sys.orig_argv[-len(sys.argv)]
    return is_starting and module.startswith("stages.") and _GUARDS_FOLDER not in os.environ


def run_guarded(root: Path) -> int:
    """Returns the stage's exit status."""
    from tictac.project.upgrade import upgrade_file

    refuse_decimal_commas(PARAMS.read_text("utf-8-sig"), str(PARAMS))
    upgrade_file()
    stage = _declared(root)
    if stage:
        _require_fresh_fingerprint(stage, root)
    inputs = _inputs(stage, root) if stage else {}

    with TemporaryDirectory() as folder:
        for path in filter(Path.is_file, (PARAMS, "release" / PARAMS)):
            shutil.copy(path, _copy_of(path, folder))
        threads = parse(PARAMS)["threads"]
        if type(threads) is not int or not 1 <= threads <= 256:
            raise InputError(f"threads = {threads}: should be a whole number from 1 to 256")
        checkpoints = Path(folder, "checkpoints")
        checkpoints.touch()
        environment = {**os.environ, _GUARDS_FOLDER: folder, **dict.fromkeys(_THREAD_COUNTS, str(threads))}
        environment |= {"OMP_DYNAMIC": "false", "OMP_THREAD_LIMIT": "1024"}  # or OpenMP may give fewer than asked
        status = subprocess.call([sys.executable, *sys.orig_argv[1:]], env=environment)
        if status:
            return status if status > 0 else 128 - status  # as a shell reports a signal
        if stage:
            _require_same_inputs(stage, root, inputs)
        for line in checkpoints.read_text("utf-8").splitlines():
            shutil.rmtree(line, ignore_errors=True)
    return 0


def _declared(root: Path) -> "Stage | None":
    if not running_stage():
        return None
    from tictac.project.pipeline import read_pipeline  # a stage that is run by hand needs no DVC

    return read_pipeline(root).get(running_stage()) or read_pipeline(root, "release/dvc.yaml").get(running_stage())


def _changed_code(stage: "Stage", root: Path) -> list[str]:
    from tictac.project.fingerprints import FOLDER, files_in, files_named_by
    from tictac.project.origin import Origins

    paths = [dep for dep in stage.deps if Path(dep).parent == FOLDER and (root / dep).is_file()]
    changed = [name for path in paths for name in Origins(root).changed_since_fingerprint(path)]
    listed = {name for path in paths for name in files_in((root / path).read_text("utf-8"))}
    listed |= {Path(name).parent.as_posix() for name in listed}  # a folder of pictures is listed by its files
    return changed + [name for name in files_named_by(stage.settings(root)).values() if paths and name not in listed]


def _require_fresh_fingerprint(stage: "Stage", root: Path) -> None:
    """It is stale if `--single-item` skipped the stage `fingerprint`."""
    changed = _changed_code(stage, root)
    if changed:
        raise InputError(
            f"{changed[0]} has changed since the fingerprint of {stage.name} was taken; "
            "run `dvc repro fingerprint`, and then this command again"
        )


def _inputs(stage: "Stage", root: Path) -> dict[str, Any]:
    from tictac.project.pipeline import dvc_hash

    return flatten(stage.settings(root)) | {dep: dvc_hash(dep, root) for dep in stage.deps}


def _require_same_inputs(stage: "Stage", root: Path, before: dict[str, Any]) -> None:
    try:
        after = _inputs(stage, root)
        # As text, since NaN does not equal itself.
        changed = [name for name in before | after if repr(before.get(name, ...)) != repr(after.get(name, ...))]
        changed += _changed_code(stage, root)
    except InputError:  # it can no longer be read
        changed = [str(PARAMS)]
    if not changed:
        return
    for path in (root / out for out, options in stage.outs.items() if not options.get("persist")):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    raise InputError(f"{changed[0]} changed while {stage.name} ran, so its results are not kept")
