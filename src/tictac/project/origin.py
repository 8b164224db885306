"""Which settings, code and inputs made each result, and whether they are still the project's.

There is one record of that: a stage's entry in dvc.lock, with the fingerprint whose hash the entry holds.
`stages.support.guards` keeps the record true, and all that reads a result asks here.
"""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from tictac.project import fingerprints
from tictac.project.params_file import flatten, parse
from tictac.project.pipeline import Stage, dvc_hash, makers_of, read_pipeline, with_upstream

# These two read everything, and pass on to a result nothing that its own stage does not declare.
GATES = ("fingerprint", "check")


class Origins:
    """Of the project in `root`. A copy of a commit is not `whole`: it lacks the files that git does not hold."""

    def __init__(self, root: Path, *, whole: bool = True) -> None:
        self.root, self.whole, self.pipeline = root, whole, read_pipeline(root)
        self._reasons: dict[str, str | None] = {}

    @cached_property
    def lock(self) -> dict[str, Any]:
        path = self.root / "dvc.lock"
        return (parse(path) or {}).get("stages", {}) if path.is_file() else {}

    def stale_stages(self) -> dict[str, str]:
        """Each stage whose results no longer hold, and why."""
        reasons = {name: self.why_stale(name) for name in self.pipeline if name not in GATES}
        return {name: reason for name, reason in reasons.items() if reason}

    def why_stale(self, name: str) -> str | None:
        """What has changed since the stage last ran, there or upstream. None if its results still hold."""
        if name not in self._reasons:
            stage = self.pipeline[name]
            self._reasons[name] = None if stage.frozen else next(iter(self._changes(stage)), None)
        return self._reasons[name]

    def why_file_is_stale(self, path: str) -> str | None:
        """The same for an output, which may also have been replaced since."""
        maker = self.maker_of(path)
        if not maker:
            return "no stage makes it"
        if self.why_stale(maker):
            return self.why_stale(maker)
        out = next(out for out in self.pipeline[maker].outs if _holds([out], path))
        if dvc_hash(out, self.root) != self._recorded(maker, "outs").get(out):
            return f"it is not the file that dvc.lock has from {maker}"
        return None

    def maker_of(self, path: str) -> str | None:
        return next((name for name, stage in self.pipeline.items() if _holds(stage.outs, path)), None)

    def origin(self, names: Iterable[str]) -> dict[str, dict[str, Any]]:
        """All that went into the last run of those stages: each setting, each fingerprint and each input file."""
        found: dict[str, dict[str, Any]] = {"settings": {}, "code": {}, "inputs": {}}
        without_gates = {name: stage for name, stage in self.pipeline.items() if name not in GATES}
        for stage in with_upstream((name for name in names if name not in GATES), without_gates):
            found["settings"] |= flatten(self._recorded_settings(stage.name))
            for path, md5 in self._recorded(stage.name, "deps").items():
                if _holds([fingerprints.FOLDER.as_posix()], path):
                    found["code"][stage.name] = md5[:8]
                elif not makers_of(path, self.pipeline):
                    found["inputs"][path] = md5[:8]
        return found

    def _changes(self, stage: Stage) -> Iterable[str]:
        if self.lock.get(stage.name, {}).get("cmd") != stage.command:
            yield f"{stage.name} has not run as dvc.yaml has it"
            return
        yield from (f"{key} has changed" for key in self.changed_settings(stage.name))
        for dep in stage.deps:
            yield from self._changes_of_dependency(dep, self._recorded(stage.name, "deps").get(dep))

    def _changes_of_dependency(self, dep: str, recorded: str | None) -> Iterable[str]:
        makers = makers_of(dep, self.pipeline)
        if makers == ["fingerprint"]:
            yield from (f"{name} has changed" for name in self.changed_since_fingerprint(dep))
            if (self.root / dep).is_file() and dvc_hash(dep, self.root) != recorded:
                yield f"the code, a library or a file of {PurePosixPath(dep).name} has changed"
        elif not makers and self._can_see(dep) and dvc_hash(dep, self.root) != recorded:
            yield f"{dep} has changed"
        for maker in makers:
            # A commit of the first releases holds no fingerprints, so there their stage has to stand for all of them.
            stands_in = maker == "fingerprint" and not (self.root / dep).exists()
            if maker not in GATES or stands_in:
                yield from filter(None, [self.why_stale(maker)])
            if self._recorded(maker, "outs").get(dep, recorded) != recorded:
                yield f"{maker} has run again"

    def changed_settings(self, name: str) -> list[str]:
        """The dotted keys whose values are not those of the stage's last run."""
        then, now = flatten(self._recorded_settings(name)), flatten(self.pipeline[name].settings(self.root))
        return [key for key in then | now if then.get(key, ...) != now.get(key, ...)]

    def changed_since_fingerprint(self, path: str) -> list[str]:
        """The files and libraries that are no longer as that fingerprint has them."""
        text = (self.root / path).read_text("utf-8") if (self.root / path).is_file() else ""
        files = list(filter(self._can_see, fingerprints.changed_files(text, self.root)))
        # A commit's figures do not go stale because this machine has other libraries.
        return files + fingerprints.changed_libraries(text) if self.whole else files

    def _can_see(self, name: str) -> bool:
        path = fingerprints.locate(name, self.root)
        return self.whole or (path.exists() and path.resolve().is_relative_to(self.root.resolve()))

    def _recorded(self, name: str, field: str) -> dict[str, str]:
        return {entry["path"]: entry["md5"] for entry in self.lock.get(name, {}).get(field, []) if "md5" in entry}

    def _recorded_settings(self, name: str) -> dict[str, Any]:
        by_file = self.lock.get(name, {}).get("params", {})
        return {key: value for settings in by_file.values() for key, value in settings.items()}


def _holds(folders_or_files: Iterable[str], path: str) -> bool:
    return any(map(PurePosixPath(path).is_relative_to, folders_or_files))
