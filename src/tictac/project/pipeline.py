"""The stages of dvc.yaml, with their variables filled in, and the hashes that DVC gives to files.

Opening the project as a `dvc.repo.Repo` would tell the same, but takes over a second, which every stage would pay.
"""

import posixpath
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from dvc.exceptions import DvcException
from dvc.fs import MemoryFileSystem, localfs
from dvc.ignore import DvcIgnoreFilter
from dvc.parsing import DataResolver
from dvc_data.hashfile.build import build
from dvc_data.hashfile.db import HashFileDB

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
    return Stage(
        name=name,
        command=declared["cmd"],
        params=params,
        deps=list(paths("deps")),
        outs=paths("outs", "metrics", "plots"),
        metrics=list(paths("metrics")),
        frozen=declared.get("frozen", False),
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
        name = waiting.pop()
        if name not in found:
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
    if not (root / path).exists():
        return None
    ignoring = DvcIgnoreFilter(localfs, str(root.absolute()))
    no_store = HashFileDB(MemoryFileSystem(), "")
    *_, hashed = build(no_store, str((root / path).absolute()), localfs, "md5", dry_run=True, ignore=ignoring)
    return hashed.hash_info.value
