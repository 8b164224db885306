"""Run a file of experiments/, which holds arguments for `tictac sweep`, and write its table to metrics/studies/.

A single run is a grid of one point, so its file reads like arguments for `dvc exp run`.
"""

import argparse
import re
import shlex
import sys
from itertools import groupby
from pathlib import Path

from tictac.app.commands.sweep import sweep
from tictac.core.errors import InputError
from tictac.core.study import FOLDER as STUDIES
from tictac.core.text_files import read_text
from tictac.project.params_file import refuse_decimal_commas
from tictac.sweep.grid import Grid
from tictac.sweep.plan import key_of
from workflow.upgrade import EXPERIMENTS, upgrade_studies


def arguments_in(path: Path, network: str = "NETWORK") -> list[str]:
    """`@FILE:cnn` stands for the arguments in that file of experiments/, with cnn in the place of NETWORK.

    They come first, without any setting that this file gives itself.
    """
    first, *others = [_with_included(words) for words in parts_of(_words_in(path, network))] or [[]]
    return first + [word for words in others for word in ("---", *words)]


def _with_included(words: list[str]) -> list[str]:
    own, included = [word for word in words if not word.startswith("@")], []
    for file, _, section in (word[1:].partition(":") for word in words if word.startswith("@")):
        included += arguments_in(EXPERIMENTS / file, section)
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


def parts_of(arguments: list[str]) -> list[list[str]]:
    """A line of three dashes starts a further grid, whose runs go into the same table."""
    return [list(words) for is_rule, words in groupby(arguments, lambda word: word == "---") if not is_rule]


def parsed(words: list[str]) -> tuple[argparse.Namespace, Grid]:
    """An option that is not a sweep's goes on to `dvc repro`."""
    parser = argparse.ArgumentParser("an experiment's file", add_help=False, allow_abbrev=False)
    parser.add_argument("-S", "--set-param", action="append", default=[])
    parser.add_argument("--temp", action="store_true")  # every trial runs in a copy anyway
    for option, kind in {"--name": str, "--address": str, "--workers": int, "--csv": Path, "--runs": Path}.items():
        parser.add_argument(option, type=kind)
    asked, others = parser.parse_known_args(words)
    targets = [word for word in others if not word.startswith("-")]
    return asked, Grid(asked.set_param, targets, [word for word in others if word.startswith("-")])


def main(name: str) -> int:
    known = {path.name.removesuffix(".grid"): path for path in sorted(EXPERIMENTS.glob("[!.]*")) if path.is_file()}
    name = name.removesuffix(".grid")
    if name not in known:
        print(f"error: NAME should be one of: {' '.join(known)}", file=sys.stderr)
        return 2
    upgrade_studies(tables=[])
    options, grids = zip(*map(parsed, parts_of(arguments_in(known[name])) or [[]]), strict=True)
    asked = options[0]  # the first grid's hold for all
    succeeded = sweep(
        list(grids),
        name=asked.name or name,
        address=asked.address,
        workers=asked.workers,
        csv=asked.csv,
        runs=asked.runs or STUDIES / f"{name}.csv",
        plain_name=True,
    )
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main(" ".join(sys.argv[1:])))
