"""Judging boards and pictures at the command line."""

import json
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

from tictac.app.board_lines import boards_in
from tictac.app.grid import draw_board, listed, outcome
from tictac.app.labels_file import match_rows, read_labels
from tictac.app.picture_folders import PICTURE_ENDINGS, expand, pictures_in
from tictac.core.console import outlast_the_reader, printable, printable_lines
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.whole_files import replacing
from tictac.game.board import CLASSIC, Shape
from tictac.game.judgement import Judgement, judge_board
from tictac.game.notation import looks_like_a_board, parse_board, parse_digits


@dataclass(frozen=True)
class Result:
    """Its fields are those of the JSON line."""

    input: str
    board: str | None
    confidence: float
    to_move: str | None = None
    verdict: str | None = None
    best_moves: tuple[int, ...] = ()
    problem: str | None = None
    sure: bool = True
    doubtful_cells: tuple[int, ...] = ()
    vision: dict[str, str | float] | None = None
    saved: str | None = None
    quickest_moves: tuple[int, ...] = ()
    moves_to_end: int | None = None
    boards: tuple[dict[str, Any], ...] | None = None  # of a picture


class Question(NamedTuple):
    """How boards are to be read."""

    first: str
    shape: Shape
    digits: str | None


def judge_inputs(
    inputs: list[str],
    *,
    first: str,
    as_json: bool,
    save_to: Path | None,
    labels: Path | None,
    shape: Shape = CLASSIC,
    digits: str | None = None,
) -> bool:
    """Whether every input could be judged. One that cannot does not stop the others."""
    if digits is not None:
        parse_digits(digits)
    if save_to:
        outlast_the_reader()
    truth, question = read_labels(labels) if labels else None, Question(first, shape, digits)
    items, read, all_judged = [], {}, True
    for item, place in _items(inputs, question):
        items.append(item)
        try:
            result = _judge_text(item, question) if place else _judge(item, question, save_to)
        except InputError as error:
            print(printable(f"error: {place}{error}"), file=sys.stderr)
            all_judged = False
        else:
            read[item] = result
            print(json.dumps(asdict(result)) if as_json else _as_text(result, shape), flush=True)
    if not items:
        raise InputError("there is no board on standard input")
    if labels and truth:
        print(_score(items, read, truth, labels), file=sys.stderr if as_json else sys.stdout)
    return all_judged


def _items(inputs: list[str], question: Question) -> Iterator[tuple[str, str]]:
    """Each thing to judge, and, if it comes from standard input, its place there."""
    for given in inputs:
        if given == "-":
            with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as lines:
                for number, text in boards_in(lines, question.shape, question.digits):
                    yield text, f"line {number}: "
        else:
            yield from ((item, "") for item in expand(given))


def _judge(item: str, question: Question, save_to: Path | None) -> Result:
    if os.path.isdir(item) and not pictures_in(item):  # noqa: PTH112
        raise InputError(f"{item}: this folder holds no pictures")
    if item and exists(item):
        if question.shape != CLASSIC:
            raise InputError(f"{item}: pictures are read as {CLASSIC} only")
        return _judge_picture(item, question.first, save_to)
    if not looks_like_a_board(item):
        if re.match(r"--?[a-z]", item):
            raise InputError(f"{item}: no such option; see --help")
        if item.lower().endswith(PICTURE_ENDINGS) or re.search(r"[a-z]{2}", re.sub("[xo]", " ", item.lower())):
            raise InputError(f"{item}: no such file, nor a board like xo./.x./..o")
    return _judge_text(item, question)


def _judge_text(item: str, question: Question) -> Result:
    board = parse_board(item, question.shape, question.digits)
    return _result(item, judge_board(board, question.first, question.shape), confidence=1.0)


def _result(item: str, judgement: Judgement, confidence: float) -> Result:
    known = {key: value for key, value in asdict(judgement).items() if key != "first"}
    return Result(item, confidence=confidence, **known)


def _judge_picture(item: str, first: str, save_to: Path | None) -> Result:
    # torch takes seconds to import, and boards as text do without it.
    from tictac.app.looking import read_picture, vision_opinion
    from tictac.photo.overlay import draw_reading

    picture, reading = read_picture(Path(item), item)
    result = Result(item, None, round(reading.confidence, 4))
    if reading.board:
        judgement = judge_board(reading.board, first)
        opinion = vision_opinion(judgement)
        result = replace(_result(item, judgement, result.confidence), vision=opinion._asdict() if opinion else None)
    boards = tuple(
        {"board": each.board, "confidence": round(each.confidence, 4), "sure": each.sure} for each in reading.boards
    )
    result = replace(result, sure=reading.sure, doubtful_cells=reading.doubtful_cells, boards=boards)
    if save_to is None:
        return result
    try:
        target = _free_name(save_to, Path(item).stem)
        with replacing(target) as partial:
            draw_reading(picture, reading).save(partial)
    except OSError as error:
        raise InputError(f"{item}: cannot be saved in {save_to}: {error.strerror}") from None
    return replace(result, saved=str(target))


def _free_name(folder: Path, stem: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    target, number = folder / f"{stem}-read.png", 1
    while target.exists():
        number += 1
        target = folder / f"{stem}-read-{number}.png"
    return target


def _advice(result: Result) -> list[str]:
    if result.verdict == "draw":
        return [f"{result.to_move} to move. With perfect play: a draw.", f"Best moves: {listed(result.best_moves)}."]
    when, winning = (
        "at once" if result.moves_to_end == 1 else f"in {result.moves_to_end} moves",
        result.verdict == result.to_move,
    )
    slower = [cell for cell in result.best_moves if cell not in result.quickest_moves]
    return [
        f"{result.to_move} to move. With perfect play: {outcome(result.verdict)} {when}.",
        f"{'Quickest win' if winning else 'Every move loses. Holding out longest'}: {listed(result.quickest_moves)}.",
        *([f"Slower wins: {listed(slower)}."] if winning and slower else []),
    ]


def _as_text(result: Result, shape: Shape) -> str:
    lines = [draw_board(result.board, shape.cols) if result.board else "No board found."]
    if not result.sure:
        cells = listed(result.doubtful_cells)
        lines.append(f"Unsure (confidence {result.confidence:.0%})" + (f"; check cells: {cells}." if cells else "."))
    if result.problem:
        lines.append(f"No game leads here: {result.problem}.")
    elif result.to_move:
        lines += _advice(result)
    elif result.verdict:
        lines.append(f"The game is over: {outcome(result.verdict)}.")
    if result.vision:
        lines.append(f"The vision network says: {outcome(result.vision['verdict'])} ({result.vision['chance']:.0%}).")
    if result.boards and len(result.boards) > 1:
        lines.append(f"That is the clearest of {len(result.boards)} boards. In reading order:")
        lines += [f"  {each['board']}{'' if each['sure'] else '  (unsure)'}" for each in result.boards]
    if result.saved:
        lines.append(f"Saved as {printable(result.saved)}")
    # A drawn board keeps its lines, but a file's name gets none.
    given = printable_lines(result.input.expandtabs()) if result.boards is None else printable(result.input)
    return f"{given}\n" + indent("\n".join(lines), "  ") + "\n"


def _score(items: list[str], read: dict[str, Result], truth: dict[str, str | None], table: Path) -> str:
    """A file that could not be read counts as wrong."""
    rows = match_rows(items, truth, table)
    expected = {item: truth[rows[item]] for item in items if item in rows}
    answers = {item: result.board or "none" for item, result in read.items()}
    wrong = [item for item, board in expected.items() if answers.get(item) != (board or "none")]
    lines = [
        f"Wrong: {item} shows {expected[item] or 'none'}, read as {answers.get(item, 'nothing')}" for item in wrong
    ]
    for title, has_board in (("Boards wholly right", True), ("Other pictures refused", False)):
        group = [item for item, board in expected.items() if bool(board) == has_board]
        lines.append(f"{title}: {len(set(group) - set(wrong))} of {len(group)}")
    scored = [read[item] for item in expected if item in read]
    for title, sure in (("Sure", True), ("Unsure", False)):
        if results := [result for result in scored if result.sure == sure]:
            right, promised = sum(each.input not in wrong for each in results), sum(each.confidence for each in results)
            lines.append(f"{title} and right: {right} of {len(results)}, where the confidences expect {promised:.1f}")
    if unlabelled := [item for item in items if item not in expected]:
        lines.append(f"Not in the labels: {', '.join(unlabelled)}")
    if absent := sorted(truth.keys() - set(rows.values())):
        lines.append(f"Labelled but not among the inputs: {', '.join(absent)}")
    return "\n".join(map(printable, lines))
