"""Run a file of experiments/: arguments for `dvc exp run`, or for `tictac sweep` if it is a .grid.

Either way its results are written to metrics/studies/.
"""

import re
import shlex
import sys
from itertools import groupby
from pathlib import Path

import typer
from dvc.cli import parse_args

from tictac.app.cli import app
from tictac.app.commands.sweep import sweep
from tictac.core.console import outlast_the_reader
from tictac.core.errors import InputError
from tictac.core.study import FOLDER as STUDIES
from tictac.core.study import require_replaceable_study
from tictac.core.text_files import read_text
from tictac.project.git import Repository
from tictac.project.params_file import refuse_decimal_commas
from tictac.sweep.grid import Grid, run_one
from tictac.sweep.plan import key_of
from tictac.sweep.records import read_run, study_of
from tictac.sweep.trial import Trial

FOLDER = Path("experiments")


def arguments_in(path: Path, network: str = "NETWORK") -> list[str]:
    """`@FILE:cnn` stands for the arguments in that file of experiments/, with cnn in the place of NETWORK.

    They come first, without any setting that this file gives itself.
    """
    first, *others = [_with_included(words) for words in parts_of(_words_in(path, network))] or [[]]
    return first + [word for words in others for word in ("---", *words)]


def _with_included(words: list[str]) -> list[str]:
    own, included = [word for word in words if not word.startswith("@")], []
    for file, _, section in (word[1:].partition(":") for word in words if word.startswith("@")):
        included += arguments_in(FOLDER / file, section)
    replaced = {key_of(word) for word in own if "=" in word}
    for index in reversed([index for index, word in enumerate(included) if "=" in word and key_of(word) in replaced]):
        del included[index - 1 : index + 1]  # with its -S
    return included + own


def _words_in(path: Path, network: str) -> list[str]:
    """As a shell cuts them, but a backslash is no escape: it may end a line, or part the folders of a path."""
    text = re.sub(r"(?m)\\[ \t]*$", "", read_text(path).replace("NETWORK", network))
    refuse_decimal_commas(text, str(path))
    words = shlex.shlex(re.sub(r"\\(?=[\w.\\])", "/", text), posix=True)
    words.whitespace_split, words.escape = True, ""
    try:
        return [word.replace("\n", " ") for word in words]  # a quoted list may run over lines, but not for Hydra
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def trial_of(name: str, arguments: list[str]) -> Trial:
    asked = parse_args(["exp", "run", *arguments])
    spoken_for = {*asked.targets, *asked.set_param, "-S", "--set-param", "--temp"}
    options = [word for word in arguments if word not in spoken_for and not word.startswith(("-S", "--set-param="))]
    return Trial(name, tuple(asked.set_param), tuple(asked.targets), tuple(options))


def parts_of(arguments: list[str]) -> list[list[str]]:
    """A line of three dashes starts a further grid, whose runs go into the same table."""
    return [list(words) for is_rule, words in groupby(arguments, lambda word: word == "---") if not is_rule]


def run_grids(name: str, arguments: list[str], table: Path) -> bool:
    """The first grid's options, such as --workers, hold for all."""
    command = typer.main.get_group(app).commands["sweep"]
    try:
        asked = [command.make_context("sweep", part).params for part in parts_of(arguments) or [[]]]
    except typer.TyperException as error:
        raise InputError(f"{name}.grid: {error.format_message()}") from None
    grids = [Grid(each["grid"], each["targets"] or []) for each in asked]
    summary = Path(f"data/sweeps/{name}.csv")
    return sweep(grids, name=name, address=asked[0]["address"], workers=asked[0]["workers"], csv=summary, runs=table)


def main(name: str) -> int:
    known = {path.name.removesuffix(".grid"): path for path in sorted(FOLDER.glob("[!.]*")) if path.is_file()}
    name = name.removesuffix(".grid")
    if name not in known:
        print(f"error: NAME should be one of: {' '.join(known)}", file=sys.stderr)
        return 2
    arguments, table = arguments_in(known[name]), STUDIES / f"{name}.csv"
    if known[name].suffix == ".grid":
        return 0 if run_grids(name, arguments, table) else 1
    require_replaceable_study("the table", table)
    outlast_the_reader()
    repository = Repository.around(Path())
    experiment = run_one(repository, trial_of(name, arguments), show=sys.stdout.write)
    study_of([read_run(repository, experiment)]).save(table)
    print(f"Wrote {table}. Compare it with: dvc metrics diff HEAD {experiment.name}")
    return 0


if __name__ == "__main__":
    sys.exit(main(" ".join(sys.argv[1:])))
