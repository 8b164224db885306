"""Judging boards and pictures at the command line."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tictac.app.inputs import note_other_row_numbers, who_began
from tictac.app.judging.board_lines import boards_in
from tictac.app.judging.result import Result, result_of
from tictac.app.judging.scoring import score_readings
from tictac.app.judging.text import result_as_text
from tictac.core.console import outlast_the_reader, printable
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.picture_folders import PICTURE_ENDINGS, expand, pictures_in
from tictac.core.text_files import read_text
from tictac.dataset.labels_file import read_labels
from tictac.game.game import CLASSIC, Game
from tictac.game.notation import looks_like_a_board, parse_digits
from tictac.game.records import parse_position, split_records, starts_a_record
from tictac.solver.interface import Solver
from tictac.solver.judgement import SECONDS, judge_board, timed_solver


class BoardOptions(NamedTuple):
    """How boards are to be read."""

    first: str
    game: Game | None  # None is 3×3, or whatever board a game's record names
    digits: str | None
    solver_of: Callable[[Game], Solver]  # one for all boards of a game, so that what it has proved serves the next


def judge_inputs(
    inputs: list[str],
    *,
    first: str,
    as_json: bool,
    save_to: Path | None,
    labels: Path | None,
    game: Game | None = None,
    digits: str | None = None,
    seconds: float = SECONDS,
) -> bool:
    """Whether every input could be judged. One that cannot does not stop the others."""
    if digits is not None:
        parse_digits(digits)
    if save_to:
        outlast_the_reader()
    truth = read_labels(labels) if labels else None
    options = BoardOptions(first, game, digits, cache(partial(timed_solver, seconds=seconds)))
    items, read, all_judged = [], {}, True
    for item, place in _items(inputs, options):
        items.append(item)
        try:
            played, result = _judge_text(item, options) if place else _judge(item, options, save_to)
        except InputError as error:
            print(printable(f"error: {place}{error}"), file=sys.stderr)
            all_judged = False
        else:
            read[item] = result
            print(json.dumps(asdict(result)) if as_json else result_as_text(result, played), flush=True)
    if not items:
        raise InputError(f"there is no board {'on standard input' if '-' in inputs else 'in ' + inputs[0]}")
    if labels and truth:
        print(score_readings(items, read, truth, labels), file=sys.stderr if as_json else sys.stdout)
    return all_judged


def _items(inputs: list[str], options: BoardOptions) -> Iterator[tuple[str, str]]:
    """Each thing to judge, and, if it comes from a text file or from standard input, its place there."""
    for given in inputs:
        if given == "-":
            with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as lines:
                yield from ((text, f"line {number}: ") for number, text in _positions_in(lines, options))
            continue
        contents = _text_of(given)
        if contents:
            found = _positions_in(iter(contents.splitlines(keepends=True)), options)
            yield from ((text, f"{given}, line {number}: ") for number, text in found)
        else:
            yield from ((item, "") for item in expand(given))


def _text_of(given: str) -> str | None:
    """None unless it names a text file. Any other file is then tried as a picture."""
    with suppress(InputError):
        if os.path.isfile(given) and not given.lower().endswith(PICTURE_ENDINGS):  # noqa: PTH113
            return read_text(Path(given))
    return None


def _positions_in(lines: Iterator[str], options: BoardOptions) -> Iterator[tuple[int, str]]:
    """Boards come as soon as each is whole. A game's record has to be read to its end."""
    start = []
    for line in lines:
        start.append(line)
        if line.strip():
            break
    if not (start and starts_a_record(start[-1], options.game)):
        yield from boards_in(chain(start, lines), options.game or CLASSIC, options.digits)
        return
    text = "".join(chain(start, lines))
    for record in split_records(text):
        yield 1 + text.count("\n", 0, text.index(record.strip())), record.strip()


def _judge(item: str, options: BoardOptions, save_to: Path | None) -> tuple[Game, Result]:
    if os.path.isdir(item) and not pictures_in(item):  # noqa: PTH112
        raise InputError(f"{item}: this folder holds no pictures")
    if item and exists(item):
        if options.game not in (None, CLASSIC):
            raise InputError(f"{item}: pictures are read as {CLASSIC} only")
        from tictac.app.judging.pictures import judge_picture  # torch takes seconds to import

        return CLASSIC, judge_picture(item, options.first, save_to)
    is_a_drawing = "\n" in item
    if not (looks_like_a_board(item) or starts_a_record(item) or is_a_drawing):
        if re.match(r"--?[a-z]", item):
            raise InputError(f"{item}: no such option; see --help")
        if item.lower().endswith(PICTURE_ENDINGS) or re.search(r"[a-z]{2}", re.sub("[xo]", " ", item.lower())):
            raise InputError(f"{item}: no such file, nor a board like xo./.x./..o")
    return _judge_text(item, options)


def _judge_text(item: str, options: BoardOptions) -> tuple[Game, Result]:
    game, board, is_a_record = parse_position(item, options.game, options.digits)
    note_other_row_numbers(item, game)
    judgement = judge_board(board, who_began(options.first, is_a_record), game, options.solver_of(game))
    return game, result_of(item, judgement, confidence=1.0)
