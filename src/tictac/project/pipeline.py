"""The stages of dvc.yaml, with their variables filled in, and the hashes that DVC gives to files.

Opening the project as a `dvc.repo.Repo` would tell the same, but takes over a second, which every stage would pay.
"""

import hashlib
import json
import posixpath
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from dvc.exceptions import DvcException
from dvc.fs import localfs
from dvc.ignore import DvcIgnoreFilter
from dvc.parsing import DataResolver

from tictac.core.errors import InputError
from tictac.project.params_file import PARAMS, parse, value_at


class Stage(NamedTuple):
    """Its paths start from the project's root."""

    name: str
    command: str | list[str]
    params: dict[str, list[str]]  # by file; no keys means all of them
    deps: list[str]
    outs: dict[str, dict[str, Any]]  # with metrics and plots; the options of each
    metrics: list[str]
    frozen: bool
    misses_run_cache: bool  # it has outputs in the cache, but DVC leaves it out for a plain one that git holds

    def settings(self, root: Path) -> dict[str, Any]:
        """The present value of each key that it declares. A missing key is left out."""
        found = {}
        for file, keys in self.params.items():
            settings = parse(root / file) if (root / file).is_file() else {}
            for key in keys or settings:
                with suppress(KeyError):
                    found[key] = value_at(settings, key)
        return found


Pipeline = dict[str, Stage]


def read_pipeline(root: Path, file: str = "dvc.yaml") -> Pipeline:
    project = SimpleNamespace(fs=localfs, config={})
    try:
        resolver = DataResolver(project, str((root / file).parent), parse(root / file))
        declared = {name: stage for key in resolver.get_keys() for name, stage in resolver.resolve_one(key).items()}
    except DvcException as error:
        raise InputError(" ".join(f"{error} {error.__cause__ or ''}".split())) from None
    return {name: _stage(name, stage, posixpath.dirname(file)) for name, stage in declared.items()}


def _stage(name: str, declared: dict[str, Any], folder: str) -> Stage:
    def from_root(path: object) -> str:
        return posixpath.normpath(posixpath.join(folder, declared.get("wdir", ""), str(path)))

    def paths(*fields: str) -> dict[str, Any]:
        entries = [entry for field in fields for entry in declared.get(field, [])]
        pairs: list[Any] = [
            next(iter(entry.items())) if isinstance(entry, Mapping) else (entry, {}) for entry in entries
        ]
        return {from_root(path): options for path, options in pairs}

    params: dict[str, list[str]] = {}
    for entry in declared.get("params", []):
        for file, keys in entry.items() if isinstance(entry, Mapping) else [(PARAMS, [entry])]:
            params.setdefault(from_root(file), []).extend(keys or [])
    outs, frozen = paths("outs", "metrics", "plots"), declared.get("frozen", False)
    # Only the headline figures are declared as metrics. The others are plain outputs beside them.
    metrics = [*(out for out in paths("outs") if fnmatchcase(out, "metrics/*.json")), *paths("metrics")]
    cached = [options.get("cache", True) for options in paths("outs").values()]
    return Stage(
        name, declared["cmd"], params, list(paths("deps")), outs, metrics, frozen, any(cached) and not all(cached)
    )


def overlap(one: str, other: str) -> bool:
    """Whether one path is the other, or lies in it."""
    return f"{one}/".startswith(f"{other}/") or f"{other}/".startswith(f"{one}/")


def is_result(path: str, pipeline: Pipeline) -> bool:
    """Whether a run of the pipeline writes that file."""
    return path == "dvc.lock" or bool(makers_of(path, pipeline))


def makers_of(path: str, pipeline: Pipeline) -> list[str]:
    return [name for name, stage in pipeline.items() if any(overlap(path, out) for out in stage.outs)]


def waits_for(pipeline: Pipeline) -> dict[str, set[str]]:
    """By stage, those whose outputs it reads."""
    return {
        name: {maker for dep in stage.deps for maker in makers_of(dep, pipeline)} for name, stage in pipeline.items()
    }


def with_upstream(names: Iterable[str], pipeline: Pipeline) -> list[Stage]:
    graph, found, waiting = waits_for(pipeline), set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += graph[name]
    return [stage for name, stage in pipeline.items() if name in found]


def files_under(path: str, root: Path) -> list[Path]:
    """What DVC sees of a file or a folder: all but what .dvcignore names."""
    if not (root / path).is_dir():
        return [root / path] if (root / path).is_file() else []
    ignoring = DvcIgnoreFilter(localfs, str(root.absolute()))
    return sorted(map(Path, ignoring.find(localfs, str((root / path).absolute()))))


def dvc_hash(path: str, root: Path) -> str | None:
    """As dvc.lock has it. None if there is nothing of that name."""
    if not (full := (root / path).absolute()).is_dir():
        return _md5(full) if full.is_file() else None
    files = {file.relative_to(full).as_posix(): file for file in files_under(path, root)}
    listing = [{"md5": _md5(files[name]), "relpath": name} for name in sorted(files)]
    return hashlib.md5(json.dumps(listing).encode(), usedforsecurity=False).hexdigest() + ".dir"


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
