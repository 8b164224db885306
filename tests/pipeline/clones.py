"""Throwaway git repositories that hold the working tree's code with small settings."""

import re
import shutil

import yaml
from dvc.utils.hydra import apply_overrides

from tests.support import ROOT, run

EVERYTHING = set(yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"]) - {"train_own"}
# The sections that the first release lacked would otherwise be added at their full size.
SMALL_DQN = "+dqn={epochs:2,cycles:1}"
SMALL_GENERALIST = "+generalist={games:5,validation_games:2,epochs:1,steps:3,width:8,rounds:1,reader_epochs:1}"


def make_clone(folder, *overrides):
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", "-z", cwd=ROOT).stdout.split("\0"):
        if (ROOT / name).is_file() and name != ".dvc/config.local":
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    apply_overrides(shutil.copy(ROOT / "tests/small_params.yaml", folder / "params.yaml"), list(overrides))
    run("git", "init", "--quiet", cwd=folder)
    commit(folder)
    return folder


def commit(folder):
    run("git", "add", "--all", cwd=folder)
    run("git", "commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message", "Test", cwd=folder)


def stages_run(done):
    return set(re.findall(r"Running stage '(?:\S+:)?([\w@]+)'", done.stdout))


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
