"""Keeping dvc.lock true.

DVC hashes a stage's settings and inputs after the stage has ended, and knows its code by its fingerprint alone. So a
stage may start only under a fresh fingerprint, and may succeed only if all of these are still as it found them.
"""

import atexit
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tictac.core.errors import InputError
from tictac.project import fingerprints
from tictac.project.params_file import PARAMS, flatten, refuse_decimal_commas
from tictac.project.upgrade import upgrade_file

if TYPE_CHECKING:
    from tictac.project.pipeline import Stage

# Taken out of the environment, so that a process which the stage starts is not taken for the stage.
_STAGE = re.sub(r"^[^@]*dvc\.yaml:", "", os.environ.pop("DVC_STAGE", ""))
_settings_at_start: dict[Path, bytes] = {}
_checkpoints: list[Path] = []


def running_stage() -> str:
    """Its name in dvc.yaml, such as train_own@mine. Empty unless DVC started this process."""
    return _STAGE


def settings_text(path: Path) -> bytes:
    """A file of settings as it was when the stage started, so that an edit which is undone again changes nothing."""
    return _settings_at_start.get(path.resolve()) or path.read_bytes()


def remove_on_success(checkpoints: Path) -> None:
    """Not before, since a stage that fails while it saves, or for a changed input, can still resume from them."""
    _checkpoints.append(checkpoints)


def guard_this_process(root: Path) -> None:
    if not (_STAGE or any(word.startswith("stages.") for word in sys.orig_argv[1:3])):
        return
    if PARAMS.is_file():
        refuse_decimal_commas(PARAMS.read_text("utf-8-sig"), str(PARAMS))
        upgrade_file()
    atexit.register(_remove_checkpoints)
    if stage := _declared(root):
        _settings_at_start.update({(root / file).resolve(): (root / file).read_bytes() for file in stage.params})
        _require_fresh_fingerprint(stage, root)
        if stage.misses_run_cache:
            atexit.register(_keep_in_the_run_cache, stage, root)
        atexit.register(_require_same_inputs, stage, root, _inputs(stage, root))  # the last to register runs first


def _declared(root: Path) -> "Stage | None":
    if _STAGE:
        from tictac.project.pipeline import read_pipeline  # a stage that is run by hand needs no DVC

        for file in ("dvc.yaml", "release/dvc.yaml"):
            if (root / file).is_file() and (stage := read_pipeline(root, file).get(_STAGE)):
                return stage
    return None


def _fingerprints_of(stage: "Stage", root: Path) -> Iterator[str]:
    for dep in map(Path, stage.deps):
        path = dep / stage.name if dep == fingerprints.FOLDER else dep
        if path.is_relative_to(fingerprints.FOLDER):
            yield (root / path).read_text("utf-8") if (root / path).is_file() else ""


def _changed_code(stage: "Stage", root: Path) -> list[str]:
    texts = list(_fingerprints_of(stage, root))
    changed = [name for text in texts for name in fingerprints.changed_files(text, root)]
    changed += [f"the library {name}" for text in texts for name in fingerprints.changed_libraries(text, root)]
    listed = {name for text in texts for name in fingerprints.files_in(text)}
    changed += [name for name in fingerprints.files_named_by(stage.settings(root)) if texts and name not in listed]
    return changed or ["its code" for text in texts if not text]


def _require_fresh_fingerprint(stage: "Stage", root: Path) -> None:
    """It is stale if `--single-item` skipped the stage `fingerprint`, or if a library was installed since."""
    from tictac.project.stage_inputs import LEFT_OUT

    if changed := _changed_code(stage, root):
        shutil.rmtree(root / fingerprints.WATCHED, ignore_errors=True)  # DVC then knows that stage to be out of date
        raise InputError(
            f"{changed[0]} has changed since the fingerprint of {stage.name} was taken; "
            "run `dvc repro fingerprint`, and then this command again"
        )
    if left_out := re.findall(f"(?m)^{LEFT_OUT}(.*)$", "".join(_fingerprints_of(stage, root))):
        raise InputError(f"{', '.join(left_out)}: left out of this run's copy of the project; `git add` them first")


def _inputs(stage: "Stage", root: Path) -> dict[str, Any]:
    from tictac.project.pipeline import dvc_hash

    return flatten(stage.settings(root)) | {dep: dvc_hash(dep, root) for dep in stage.deps}


def _require_same_inputs(stage: "Stage", root: Path, before: dict[str, Any]) -> None:
    if _has_failed():
        return
    try:
        after = _inputs(stage, root)
        # As text, since NaN does not equal itself.
        changed = [name for name in before | after if repr(before.get(name, ...)) != repr(after.get(name, ...))]
        changed += _changed_code(stage, root)
    except Exception as error:  # Python would only print it here, and let the stage succeed
        changed = [f"an input that can no longer be read ({error})"]
    if not changed:
        return
    for path in (root / out for out, options in stage.outs.items() if not options.get("persist")):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    print(f"error: {changed[0]} changed while {stage.name} ran, so its results are not kept", file=sys.stderr)
    sys.stdout.flush()
    os._exit(1)  # the only way to change the exit status from here


def _keep_in_the_run_cache(stage: "Stage", root: Path) -> None:
    from tictac.project.run_cache import keep_this_run

    if not _has_failed() and all((root / out).exists() for out in stage.outs):
        keep_this_run(root, stage.name)


def _remove_checkpoints() -> None:
    for folder in () if _has_failed() else _checkpoints:
        shutil.rmtree(folder, ignore_errors=True)


def _has_failed() -> bool:
    return hasattr(sys, "last_value")  # which Python sets for an exception that nothing caught
