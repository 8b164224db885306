"""Judging boards and pictures at the command line."""

import json
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from tictac.app.judging.board_lines import boards_in
from tictac.app.judging.result import Result, result_of
from tictac.app.judging.scoring import score_readings
from tictac.app.judging.text import result_as_text
from tictac.core.console import outlast_the_reader, printable
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.picture_folders import PICTURE_ENDINGS, expand, pictures_in
from tictac.dataset.labels_file import read_labels
from tictac.game.game import CLASSIC, Game
from tictac.game.notation import looks_like_a_board, parse_board, parse_digits
from tictac.solver.interface import Solver
from tictac.solver.judgement import SECONDS, judge_board, timed_solver


class BoardOptions(NamedTuple):
    """How boards are to be read."""

    first: str
    game: Game
    digits: str | None
    solver: Solver  # one for all boards, so that what it has proved serves the next


def judge_inputs(
    inputs: list[str],
    *,
    first: str,
    as_json: bool,
    save_to: Path | None,
    labels: Path | None,
    game: Game = CLASSIC,
    digits: str | None = None,
    seconds: float = SECONDS,
) -> bool:
    """Whether every input could be judged. One that cannot does not stop the others."""
    if digits is not None:
        parse_digits(digits)
    if save_to:
        outlast_the_reader()
    truth, options = (
        read_labels(labels) if labels else None,
        BoardOptions(first, game, digits, timed_solver(game, seconds)),
    )
    items, read, all_judged = [], {}, True
    for item, place in _items(inputs, options):
        items.append(item)
        try:
            result = _judge_text(item, options) if place else _judge(item, options, save_to)
        except InputError as error:
            print(printable(f"error: {place}{error}"), file=sys.stderr)
            all_judged = False
        else:
            read[item] = result
            print(json.dumps(asdict(result)) if as_json else result_as_text(result, game), flush=True)
    if not items:
        raise InputError("there is no board on standard input")
    if labels and truth:
        print(score_readings(items, read, truth, labels), file=sys.stderr if as_json else sys.stdout)
    return all_judged


def _items(inputs: list[str], options: BoardOptions) -> Iterator[tuple[str, str]]:
    """Each thing to judge, and, if it comes from standard input, its place there."""
    for given in inputs:
        if given == "-":
            with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as lines:
                for number, text in boards_in(lines, options.game, options.digits):
                    yield text, f"line {number}: "
        else:
            yield from ((item, "") for item in expand(given))


def _judge(item: str, options: BoardOptions, save_to: Path | None) -> Result:
    if os.path.isdir(item) and not pictures_in(item):  # noqa: PTH112
        raise InputError(f"{item}: this folder holds no pictures")
    if item and exists(item):
        if options.game != CLASSIC:
            raise InputError(f"{item}: pictures are read as {CLASSIC} only")
        from tictac.app.judging.pictures import judge_picture  # torch takes seconds to import

        return judge_picture(item, options.first, save_to)
    if not looks_like_a_board(item):
        if re.match(r"--?[a-z]", item):
            raise InputError(f"{item}: no such option; see --help")
        if item.lower().endswith(PICTURE_ENDINGS) or re.search(r"[a-z]{2}", re.sub("[xo]", " ", item.lower())):
            raise InputError(f"{item}: no such file, nor a board like xo./.x./..o")
    return _judge_text(item, options)


def _judge_text(item: str, options: BoardOptions) -> Result:
    board = parse_board(item, options.game, options.digits)
    return result_of(item, judge_board(board, options.first, options.game, options.solver), confidence=1.0)
