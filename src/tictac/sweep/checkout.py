"""The user's checkout, as a sweep sees it: its trials, its code and its experiments."""

import hashlib
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from dvc.exceptions import DvcException
from dvc.repo import Repo
from dvc.utils.hydra import get_hydra_sweeps
from hydra.errors import HydraException

from tictac.core.errors import InputError
from tictac.core.study import Study
from tictac.sweep.new_inputs import new_inputs
from tictac.sweep.records import Run, has_edits, study_of
from tictac.sweep.trial import Project, Trial, TrialError, run


class Checkout:
    def __init__(self) -> None:
        try:
            self.repo = Repo()
            self.root = Path(self.repo.root_dir)
            self.commit = self._git("rev-parse", "HEAD").strip()
        except (DvcException, TrialError):
            raise InputError("tictac sweep runs in a git clone of the project, and this folder is in none") from None
        if self._git("rev-parse", "--is-shallow-repository").strip() == "true":
            raise InputError("a shallow clone cannot be sent to workers; run git fetch --unshallow")

    def _git(self, *arguments: str | Path) -> str:
        return run("git", *arguments, cwd=self.root)

    def has_edits(self) -> bool:
        return has_edits(self.repo)

    def require_committed_inputs(self, trials: list[Trial]) -> None:
        """A glyph or a network that is in no commit would be missing from every trial, and nothing would say so."""
        if left_out := new_inputs(self.repo, [override for trial in trials for override in trial.overrides]):
            raise InputError(f"{', '.join(left_out)}: trials run the last commit, which lacks these; commit them first")

    def metric_files(self, targets: list[str]) -> list[str]:
        """Those of the target stages only: a stage that does not run keeps the commit's figures."""
        stages = {stage.addressing: stage for stage in self.repo.index.stages if Path(stage.path).parent == self.root}
        stages = {name.rpartition(":")[2]: stage for name, stage in stages.items()}
        if unknown := [target for target in targets if target not in stages]:
            raise InputError(f"{unknown[0]!r} is not a stage; the stages are {', '.join(stages)}")
        return [out.def_path for name in targets or stages for out in stages[name].outs if out.metric]

    def project(self) -> Project:
        name = self.repo.config["core"].get("remote")
        with TemporaryDirectory() as scratch:
            self._git("bundle", "create", bundle := Path(scratch, "bundle"), "HEAD")
            remote = (name, self.repo.config["remote"][name.lower()]["url"]) if name else None
            return Project(bundle.read_bytes(), self.commit, remote)

    def _ref(self, trial: Trial) -> str:
        return f"refs/exps/{self.commit[:2]}/{self.commit[2:]}/{trial.name}"

    def has(self, trial: Trial) -> bool:
        return bool(self._git("for-each-ref", self._ref(trial)))

    def receive(self, trial: Trial, result: bytes) -> None:
        with TemporaryDirectory() as scratch:
            (bundle := Path(scratch, "bundle")).write_bytes(result)
            self._git("fetch", "--quiet", "--no-write-fetch-head", bundle, f"{self._ref(trial)}:{self._ref(trial)}")

    def metrics(self, trial: Trial, files: list[str]) -> dict[str, object]:
        found = [json.loads(self._git("show", f"{self._ref(trial)}:{file}")) for file in files]
        return {str(key): value for each in found for key, value in pd.json_normalize(each).iloc[0].items()}

    def study(self, trials: list[Trial]) -> Study:
        runs = [Run(trial.name, self._ref(trial), self.commit, trial.overrides, trial.targets) for trial in trials]
        return study_of(self.repo, runs)


def plan_trials(name: str, grid: list[str], targets: list[str]) -> list[Trial]:
    """A trial's name follows from what it runs, which is how a repeated sweep knows what is done."""
    try:
        points = [point["params.yaml"] for point in get_hydra_sweeps({"params.yaml": grid})]
    except (HydraException, DvcException) as error:
        raise InputError(f"-S takes key=value,value,...: {str(error).splitlines()[0]}") from None
    trials = {}
    for overrides in points:
        digest = hashlib.sha256(json.dumps([sorted(overrides), sorted(targets)]).encode()).hexdigest()
        trials[digest] = Trial(f"{name}-{digest[:8]}", tuple(overrides), tuple(targets))
    return list(trials.values())
