"""Throwaway git repositories that hold the working tree's code with small settings."""

import re
import shutil
from contextlib import contextmanager
from graphlib import TopologicalSorter

from dvc.utils.hydra import apply_overrides

from tests.support import ROOT, run
from tictac.project.pipeline import read_pipeline, waits_for

PACKAGE = ROOT / "src/tictac"
EVERYTHING = {name for name in read_pipeline(ROOT) if "_own@" not in name}
TESTS = {name for name in EVERYTHING if name.startswith("test@")}
VISION = {"train_cnn", "train_resnet", "train_effnet", "train_thinker", "evaluate_fresh", "evaluate_unseen"}
# The sections that the first release lacked would otherwise be added at their full size.
SMALL_LEARNERS = (
    "+dqn={epochs:2,cycles:1}",
    "+generalist={games:5,validation_games:2,epochs:1,steps:3,width:8,rounds:1,reader_epochs:1}",
    "+alphazero={boards:[2x3x3],epochs:1,cycles:2,layers:1}",
)


# Today's recipes for a few steps. timm's tiny test networks stand in for the two large ones, which would take most of
# the time. Those go through the pipeline in test_wider_board.py, and take today's recipes in test_other_devices.py.
TODAY_BUT_SMALL = [
    "device=cpu",
    "threads=1",
    "render.max_positions=60",
    "render.fresh_per_position=1",
    "cnn.epochs=2",
    "resnet={epochs:1,weights:null,architecture:timm/test_resnet}",
    "effnet={epochs:1,weights:null,architecture:timm/test_efficientnet}",
    "thinker.epochs=1",
    "unseen={epochs:1,folds:2,validation:0.2}",
    "player.epochs=1",
    "qlearn.episodes=2000",
    "td.seeds=2",
    "td_agent.games=[100,1000]",
    "selfplay={games:1000,seeds:1,measure_up_to:1000}",
] + [section[1:] for section in SMALL_LEARNERS]


# What only the later stages and the finished product need.
HEAVY = ("src/tictac/shipped/", "src/tictac/photo/", "metrics/figures/", "benchmarks/", "release/")


def make_clone(folder, *overrides, settings="tests/small_params.yaml", without=()):
    """`without` names the starts of paths that the test does not need. Every trial and commit copies the whole tree."""
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", "-z", cwd=ROOT).stdout.split("\0"):
        if (ROOT / name).is_file() and not name.startswith((".dvc/config.local", "docs/", "tests/", *without)):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)
    copy_compiled_code(folder / "src/tictac")
    apply_overrides(shutil.copy(ROOT / settings, folder / "params.yaml"), list(overrides))
    run("git", "init", "--quiet", cwd=folder)
    commit(folder)
    return folder


def copy_compiled_code(package):
    """Python's and numba's, from the checkout to a copy of the package. They hold for a source of the same date."""
    for source in PACKAGE.rglob("*.py"):
        copy = package / source.relative_to(PACKAGE)
        if copy.exists():
            shutil.copystat(source, copy)
            (copy.parent / "__pycache__").mkdir(exist_ok=True)
            for compiled in source.parent.glob(f"__pycache__/{source.stem}.*"):
                shutil.copy2(compiled, copy.parent / "__pycache__")


def commit(folder):
    run("git", "add", "--all", cwd=folder)
    run("git", "commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message", "Test", cwd=folder)


def changes(clone):
    return run("git", "status", "--porcelain", cwd=clone).stdout


@contextmanager
def borrowed(clone):
    """For a test that changes a clone which others share. All of it is undone afterwards, even a commit."""
    head = run("git", "rev-parse", "HEAD", cwd=clone).stdout.strip()
    yield clone
    run("git", "reset", "--hard", "--quiet", head, cwd=clone)
    run("git", "clean", "--force", "--quiet", "-d", cwd=clone)
    run("dvc", "checkout", "--force", "--allow-missing", cwd=clone)
    shutil.rmtree(clone / ".checkpoints", ignore_errors=True)


def stages_run(done):
    return set(re.findall(r"Running stage '(?:\S+:)?([\w@]+)'", done.stdout + done.stderr))


def run_without_dvc(clone, names):
    """In the order of the pipeline."""
    for name in TopologicalSorter(waits_for(read_pipeline(clone))).static_order():
        if name in names:
            run("python", "-m", *f"stages.{name}".split("@"), cwd=clone)


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
