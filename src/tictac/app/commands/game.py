"""A user's own game: the generalist's verdict beside the solver's."""

import json
import re
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np

from tictac.core.errors import InputError
from tictac.core.paths import SHIPPED, exists
from tictac.core.text_files import read_text
from tictac.dataset.sampling import marks_of_codes, spread_sample
from tictac.examiner.drawing import draw_table, outcome
from tictac.game.board import EMPTY, from_text, play, side_to_move
from tictac.game.game import Game
from tictac.game.line_notation import parse_game
from tictac.game.notation import parse_cells, parse_size
from tictac.game.plausible import plausible_positions
from tictac.generalist.model import chances, load_generalist
from tictac.graph.generalist import Generalist
from tictac.solver.choice import solver_for, usual_budget
from tictac.solver.interface import UNKNOWN, Budget, label_of
from tictac.solver.judgement import judge_board, timed_solver, verdict_name
from tictac.solver.tables import solved

_MOST_COMPARED, _MOST_PROVED = 20_000, 200  # positions, of a table and by search
_LINKS_PER_SECOND = 2 * 10**7  # lines times cells, for all the positions that the network is asked about
_MOST_LINES_LISTED = 50


def judge_game(
    lines: str, position: str | None, *, cells: int | None, model: Path | None, as_json: bool, seconds: float
) -> None:
    game = _read_game(lines, cells)
    board = "." * game.cells if position is None else parse_cells(position, game.cells)
    result = compare(load_generalist(model or SHIPPED / "generalist.safetensors"), game, board, seconds)
    print(json.dumps(result) if as_json else _as_text(result))


def _read_game(lines: str, cells: int | None) -> Game:
    if lines and exists(lines):
        return parse_game(read_text(Path(lines)), cells)
    if re.fullmatch(r"qubic|\d+([x×]\d+)+", lines, re.IGNORECASE):
        return parse_size(lines)
    if re.fullmatch(r"[^\n\[{]*(\.[a-z]+|[\\/][a-z][\w-]*)|[a-z][\w-]*", lines, re.IGNORECASE):
        raise InputError(f"{lines}: no such file, nor lines like '0 1 2, 2 3 4'")
    return parse_game(lines, cells)


def compare(network: Generalist, game: Game, board: str, seconds: float) -> dict[str, Any]:
    marks, solver = from_text(board), timed_solver(game, seconds)
    judgement = judge_board(board, "X", game, solver)
    if judgement.first != "X":
        raise InputError(f"{board}: no game leads here; X begins, the sides take turns, and a whole line ends it")

    def verdicts(boards: np.ndarray, truths: list[str | None]) -> list[dict[str, Any]]:
        return [
            {"network": verdict_name(row.argmax(), "X"), "chance": round(float(row.max()), 4), "solver": truth}
            for row, truth in zip(chances(network, game, boards), truths, strict=True)
        ]

    free, moves = np.flatnonzero(marks[0] == EMPTY), []
    if judgement.to_move:
        with solver.at_most(seconds / 3):
            results = solver.move_results(marks)[0, free]
        labels = label_of(side_to_move(marks), results)
        truths = [
            None if result == UNKNOWN else verdict_name(label, "X")
            for result, label in zip(results, labels, strict=True)
        ]
        asked = free[: _positions_in_time(game, seconds)]
        after = verdicts(play(marks.repeat(len(asked), 0), asked), truths[: len(asked)])
        after += [{"network": None, "chance": None, "solver": truth} for truth in truths[len(asked) :]]
        moves = [{"cell": cell, **verdict} for cell, verdict in zip(free.tolist(), after, strict=True)]
    total, sample, labels = _solved_sample(game, seconds)
    return {
        "game": {"cells": game.cells, "lines": game.lines},
        "board": board,
        "to_move": judgement.to_move,
        **verdicts(marks, [judgement.verdict])[0],
        "moves": moves,
        "positions": total,
        "compared": len(sample),
        "agreed": int((chances(network, game, sample).argmax(axis=1) == labels).sum()) if len(sample) else 0,
    }


def _positions_in_time(game: Game, seconds: float) -> int:
    """About how many the network can judge. It is a count, so that the answer is the same on any machine."""
    return max(1, int(seconds * _LINKS_PER_SECOND / game.on_line.size))


def _solved_sample(game: Game, seconds: float) -> tuple[int | None, np.ndarray, np.ndarray]:
    """The number of positions if they can be counted, some boards, and their labels."""
    if not game.fits_a_table:
        solver = solver_for(game, Budget(nodes=(usual_budget(game).nodes or 0) // 20))
        most = min(_MOST_PROVED, _positions_in_time(game, seconds))
        boards = plausible_positions(game, most, np.random.default_rng(0))
        with solver.at_most(seconds / 3):
            results = solver.results(boards)
        return None, boards[results != UNKNOWN], label_of(side_to_move(boards), results)[results != UNKNOWN]
    positions, labels = solved(game)
    sample = spread_sample(marks_of_codes(positions.codes, game.cells), game.cells, _MOST_COMPARED, seed=0)
    return len(positions), positions.boards(sample), labels[sample]


def _as_text(result: dict[str, Any]) -> str:
    def row(name: str, verdict: dict[str, Any]) -> list[str]:
        solver = outcome(verdict["solver"]) if verdict["solver"] else "unknown"
        if not verdict["network"]:
            return [name, "needs more --seconds", solver, ""]
        network = outcome(verdict["network"])
        return [name, f"{network} ({verdict['chance']:.0%})", solver, "" if solver in (network, "unknown") else "wrong"]

    rows = [row(result["board"], result)]
    rows += [row(f"{result['to_move']} takes {move['cell']}", move) for move in result["moves"]]
    whole = result["compared"] == result["positions"]
    drawn = (
        f"spread over the number of marks, out of {result['positions']:,}"
        if result["positions"]
        else "from plausible games, that the search could solve"
    )
    lines = result["game"]["lines"]
    listed = "the lines " + ", ".join("-".join(map(str, line)) for line in lines)
    listed = listed if len(lines) <= _MOST_LINES_LISTED else f"{len(lines):,} lines"
    return (
        fill(f"A game of {result['game']['cells']} cells, with {listed}.", 100, break_on_hyphens=False)
        + "\n\n"
        + draw_table(["With perfect play", "The network", "The solver", ""], rows, names=4)
        + f"\n\nThey agree on {result['agreed']:,} of {'all ' if whole else ''}{result['compared']:,} positions"
        + ("." if whole else f", {drawn}.")
    )
