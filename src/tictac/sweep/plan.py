"""The trials of a sweep or a named experiment, and the working tree that they run.

Both take the working tree in one way: every file that git knows, with its uncommitted edits, and of the other files
those that a stage reads.
"""

import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from dvc.exceptions import DvcException
from dvc.utils.cli_parse import to_path_overrides
from dvc.utils.hydra import apply_overrides, get_hydra_sweeps
from hydra.errors import HydraException

from tictac.core.errors import InputError
from tictac.core.study import FOLDER as STUDIES
from tictac.project.fingerprints import files_in, files_named_by, is_inside, take_fingerprints
from tictac.project.git import Changes, Repository
from tictac.project.own_section import own_networks
from tictac.project.params_file import PARAMS, parse, refuse_decimal_commas
from tictac.project.pipeline import Pipeline, Stage, dvc_hash, files_under, makers_of, read_pipeline, with_upstream
from tictac.project.upgrade import upgraded
from tictac.sweep.trial import Trial


class WorkingTree(NamedTuple):
    commit: str
    tree: str  # of git
    has_edits: bool
    ignored_inputs: Changes  # a trial needs them, but they stay out of git


def key_of(override: str) -> str:
    return override.lstrip("+~").partition("=")[0].removeprefix(f"{PARAMS}:").lstrip("+~")


def points_of(grid: Sequence[str]) -> list[list[str]]:
    """The overrides of each point of a grid."""
    keys = [key_of(override) for override in grid]
    twice = next((key for key in keys if keys.count(key) > 1), None)
    if twice:
        raise InputError(f"-S {twice} is given twice; list all its values once, as in -S {twice}=1,2,3")
    try:
        points = get_hydra_sweeps(to_path_overrides(grid)) if grid else [{}]
    except (HydraException, DvcException) as error:
        raise InputError(f"-S takes key=value,value,...: {str(error).splitlines()[0]}") from None
    return [
        [each if file == str(PARAMS) else f"{file}:{each}" for file, overrides in point.items() for each in overrides]
        for point in points
    ]


class Planner:
    def __init__(self, repository: Repository) -> None:
        self.repository, self.root = repository, repository.root
        self._inputs: set[str] = set()  # of all trials so far
        self._fingerprints: dict[str, dict[str, str]] = {}

    def trial(self, name: str, overrides: Sequence[str], targets: Sequence[str], options: Sequence[str] = ()) -> Trial:
        """Its name ends in a hash of its settings, code and inputs, by which a repeated sweep knows what is done."""
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            settings = self._settings_with(overrides, folder)
            own_networks(settings)
            pipeline = read_pipeline(folder)
            named = stages_named(targets, pipeline)
            # They depend on few settings, and taking them can mean running a user's network.
            key = repr([files_named_by(settings), settings.get("board"), settings.get("own"), list(pipeline)])
            if key not in self._fingerprints:
                self._fingerprints[key] = take_fingerprints(pipeline, self.root, settings_from=folder)
            taken, needed = self._fingerprints[key], with_upstream(named, pipeline)
            declared = [[stage, stage.settings(folder), taken.get(stage.name)] for stage in needed]
        for stage in pipeline.values():
            self._inputs |= {*files_in(taken.get(stage.name, "")), *self._sources(stage, pipeline)}
        sources = {path for stage in needed for path in self._sources(stage, pipeline)} - {str(PARAMS)}
        hashes = {path: dvc_hash(path, self.root) for path in sorted(sources)}
        identity = json.dumps([settings, sorted(overrides), sorted(targets), options, declared, hashes], default=str)
        takes_device = any("device" in stage.params.get(str(PARAMS), ()) for stage in needed)
        name = f"{name}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"
        trains_on_gpu = takes_device and settings["device"] != "cpu"
        return Trial(name, tuple(overrides), tuple(targets), tuple(options), trains_on_gpu)

    def working_tree(self) -> WorkingTree:
        """As it is now, for the trials that have been planned."""
        repository, commit = self.repository, self.repository.text("rev-parse", "HEAD")
        inputs = {path for path in self._inputs if is_inside(path) and (self.root / path).is_file()}
        new = inputs.intersection(repository.untracked())
        edited = [path for path in repository.differing(commit) if not Path(path).is_relative_to(STUDIES)]
        changes = {**repository.contents([*edited, *new])}
        before = (self.root / PARAMS).read_text("utf-8-sig")
        settings = upgraded(before)
        if settings != before:
            changes[str(PARAMS)] = settings.encode()
        ignored = inputs - new - set(repository.names("ls-files"))
        return WorkingTree(
            commit, repository.tree_with(commit, changes), bool(edited or new), repository.contents(ignored)
        )

    def _settings_with(self, overrides: Sequence[str], folder: Path) -> dict:
        """Leaves in `folder` all that is needed to read the pipeline under those overrides."""
        by_file, text = to_path_overrides(overrides), (self.root / PARAMS).read_text("utf-8-sig")
        refuse_decimal_commas(text, str(PARAMS))
        files = [path.name for path in self.root.iterdir() if path.suffix in (".yaml", ".yml", ".json", ".toml")]
        outside = next((name for name in by_file if not is_inside(name)), None)
        if outside:
            raise InputError(f"-S {outside}: a trial can change the project's own files only")
        for name in filter(is_inside, {*files, *by_file, *map(str, self._files_of_variables())}):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.root / name, folder / name)
        (folder / PARAMS).write_text(upgraded(text), "utf-8")
        try:
            for name in by_file:
                apply_overrides(folder / name, by_file[name])
        except DvcException as error:
            raise InputError(f"-S: {str(error.__cause__ or error).splitlines()[0]}") from None
        return dict(parse(folder / PARAMS))

    def _files_of_variables(self) -> list[str]:
        entries = parse(self.root / "dvc.yaml").get("vars", [])
        return [entry.partition(":")[0] for entry in entries if isinstance(entry, str)]

    def _sources(self, stage: Stage, pipeline: Pipeline) -> set[str]:
        """The files that it declares or that its command names, and that no stage makes."""
        words = str(stage.command).split() if isinstance(stage.command, str) else " ".join(stage.command).split()
        named = [*stage.params, *(word for word in words if len(word) < 200 and (self.root / word).is_file())]
        paths = [path for path in (*stage.deps, *named) if not makers_of(path, pipeline)]
        return {
            file.relative_to(self.root).as_posix() if is_inside(path) else str(file)
            for path in paths
            for file in files_under(path, self.root)
        }


def stages_named(targets: Sequence[str], pipeline: Pipeline) -> list[str]:
    """No target means every stage, and the name of a `foreach` all that it makes."""
    found = []
    for target in (target.removeprefix("dvc.yaml").removeprefix(":") for target in targets or [""]):
        names = [name for name in pipeline if target in ("", name, name.partition("@")[0])]
        if not names:
            raise InputError(f"{target!r} is not a stage; the stages are {', '.join(pipeline)}")
        found += names
    return found
