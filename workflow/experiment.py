"""Run a file of experiments/: arguments for `dvc exp run`, or for `tictac sweep` if it is a .grid."""

import shlex
import subprocess
import sys
from itertools import count
from pathlib import Path

from tictac.core.errors import InputError
from tictac.core.text_files import read_text
from tictac.sweep.new_inputs import new_inputs
from workflow.dvc_command import DVC, environment, opened_repo
from workflow.upgrade import add_missing_sections

FOLDER = Path("experiments")


def arguments_in(path: Path) -> list[str]:
    try:
        return shlex.split(read_text(path), comments=True)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def free_name(name: str) -> str:
    """DVC refuses a name that is taken, and an earlier result should not be lost."""
    taken = subprocess.run([*DVC, "exp", "list", "--name-only"], capture_output=True, text=True).stdout.split()
    return next(free for number in count(1) if (free := name if number == 1 else f"{name}-{number}") not in taken)


def run_in_a_copy(name: str, arguments: list[str]) -> int:
    # The copy gets only what git knows, so a new glyph or network has to be taken along.
    with opened_repo() as repo:
        along = [f"--copy-paths={path}" for path in new_inputs(repo, arguments)]
    name = free_name(name)
    status = subprocess.call([*DVC, "exp", "run", "--temp", "--name", name, *along, *arguments], env=environment())
    if not status:
        print(f"Compare it with: dvc metrics diff HEAD {name}")
    return status


def main(name: str) -> int:
    known = {path.name.removesuffix(".grid"): path for path in sorted(FOLDER.glob("[!.]*")) if path.suffix != ".sh"}
    name = name.removesuffix(".grid")
    if name not in known:
        print(f"error: NAME should be one of: {' '.join(known)}", file=sys.stderr)
        return 2
    arguments = arguments_in(known[name])
    add_missing_sections()
    if known[name].suffix != ".grid":
        return run_in_a_copy(name, arguments)
    sweep = ["sweep", "--name", name, "--csv", f"data/sweeps/{name}.csv", *arguments]
    return subprocess.call([sys.executable, "-c", "from tictac.app.cli import main; main()", *sweep], env=environment())


if __name__ == "__main__":
    sys.exit(main(" ".join(sys.argv[1:])))
