"""Run a file of experiments/: arguments for `dvc exp run`, or for `tictac sweep` if it is a .grid.

Either way its results are written to metrics/studies/.
"""

import shlex
import subprocess
import sys
from itertools import count
from pathlib import Path

from dvc.cli import parse_args

from tictac.core.errors import InputError
from tictac.core.study import FOLDER as STUDIES
from tictac.core.text_files import read_text
from tictac.project.upgrade import upgrade_file
from tictac.sweep.new_inputs import new_inputs
from tictac.sweep.records import find_runs, has_edits, study_of
from workflow.dvc_command import DVC, environment, opened_repo

FOLDER = Path("experiments")


def arguments_in(path: Path, network: str = "NETWORK") -> list[str]:
    """`@FILE:cnn` stands for the arguments in that file of experiments/, with cnn in the place of NETWORK."""
    try:
        words = shlex.split(read_text(path).replace("NETWORK", network), comments=True)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    arguments = []
    for word in words:
        if word.startswith("@"):
            file, _, section = word[1:].partition(":")
            arguments += arguments_in(FOLDER / file, section)
        else:
            arguments.append(word.replace("\n", " "))  # a quoted list may run over lines, but Hydra takes it on one
    return arguments


def free_name(name: str) -> str:
    """DVC refuses a name that is taken, and an earlier result should not be lost."""
    taken = subprocess.run([*DVC, "exp", "list", "--name-only"], capture_output=True, text=True).stdout.split()
    return next(free for number in count(1) if (free := name if number == 1 else f"{name}-{number}") not in taken)


def run_in_a_copy(name: str, arguments: list[str]) -> int:
    # The copy gets only what git knows, so a new glyph or network has to be taken along.
    with opened_repo() as repo:
        along = [f"--copy-paths={path}" for path in new_inputs(repo, arguments)]
        commit, edited = repo.scm.get_rev(), bool(along) or has_edits(repo)
    own_name = free_name(name)
    command = ["exp", "run", "--temp", "--name", own_name, *along, *arguments]
    if status := subprocess.call([*DVC, *command], env=environment()):
        return status
    asked = parse_args(command)
    about = {"overrides": asked.set_param, "targets": asked.targets, "uncommitted_edits": edited}
    with opened_repo() as repo:
        if runs := [
            run._replace(**about) for run in find_runs(repo, own_name) if (run.name, run.commit) == (own_name, commit)
        ]:
            study_of(repo, runs).save(STUDIES / f"{name}.csv")
            print(f"Wrote {STUDIES / name}.csv. Compare it with: dvc metrics diff HEAD {own_name}")
    return 0


def main(name: str) -> int:
    known = {path.name.removesuffix(".grid"): path for path in sorted(FOLDER.glob("[!.]*")) if path.is_file()}
    name = name.removesuffix(".grid")
    if name not in known:
        print(f"error: NAME should be one of: {' '.join(known)}", file=sys.stderr)
        return 2
    arguments = arguments_in(known[name])
    upgrade_file()
    if known[name].suffix != ".grid":
        return run_in_a_copy(name, arguments)
    sweep = ["sweep", "--name", name, "--csv", f"data/sweeps/{name}.csv", "--runs", f"{STUDIES / name}.csv", *arguments]
    return subprocess.call([sys.executable, "-c", "from tictac.app.cli import main; main()", *sweep], env=environment())


if __name__ == "__main__":
    sys.exit(main(" ".join(sys.argv[1:])))
