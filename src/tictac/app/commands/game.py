"""A user's own game: the generalist's verdict beside the solver's."""

import json
import re
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np

from tictac.app.drawing import draw_table, outcome
from tictac.core.errors import InputError
from tictac.core.paths import SHIPPED, exists
from tictac.core.text_files import read_text
from tictac.dataset.sampling import spread_sample
from tictac.game.board import EMPTY, OPEN, SYMBOLS, after_each_move, from_text, side_to_move
from tictac.game.game import Game
from tictac.game.line_notation import parse_game
from tictac.game.notation import parse_cells
from tictac.generalist.model import chances, load_generalist
from tictac.graph.generalist import Generalist
from tictac.solver.judgement import verdict_name
from tictac.solver.tables import solved

_MOST_COMPARED = 20_000  # positions


def judge_game(lines: str, position: str | None, *, cells: int | None, model: Path | None, as_json: bool) -> None:
    if re.fullmatch(r"[^\n\[{]*(\.[a-z]+|[\\/][a-z][\w-]*)|[a-z][\w-]*", lines, re.IGNORECASE) and not exists(lines):
        raise InputError(f"{lines}: no such file, nor lines like '0 1 2, 2 3 4'")
    game = parse_game(read_text(Path(lines)) if lines and exists(lines) else lines, cells)
    board = "." * game.cells if position is None else parse_cells(position, game.cells)
    result = compare(load_generalist(model or SHIPPED / "generalist.safetensors"), game, board)
    print(json.dumps(result) if as_json else _as_text(result))


def compare(network: Generalist, game: Game, board: str) -> dict[str, Any]:
    (positions, labels), marks = solved(game), from_text(board)
    if (position := positions.ids(marks)[0]) < 0:
        raise InputError(f"{board}: no game leads here; X begins, the sides take turns, and a whole line ends it")

    def verdicts(boards: np.ndarray) -> list[dict[str, Any]]:
        return [
            {"network": verdict_name(row.argmax(), "X"), "chance": round(float(row.max()), 4), "solver": truth}
            for row, label in zip(chances(network, game, boards), labels[positions.ids(boards)], strict=True)
            for truth in [verdict_name(label, "X")]
        ]

    mover, is_open = side_to_move(marks)[0], positions.outcomes[position] == OPEN
    free = np.flatnonzero((marks[0] == EMPTY) & is_open)
    here, *after = verdicts(np.concatenate([marks, after_each_move(marks, side_to_move(marks))[0, free]]))
    sample = spread_sample(positions.codes, game.cells, _MOST_COMPARED, seed=0)
    right = chances(network, game, positions.boards(sample)).argmax(axis=1) == labels[sample]
    return {
        "game": game.as_keys(),
        "board": board,
        "to_move": SYMBOLS[mover] if is_open else None,
        **here,
        "moves": [{"cell": cell, **verdict} for cell, verdict in zip(free.tolist(), after, strict=True)],
        "positions": len(positions),
        "compared": len(sample),
        "agreed": int(right.sum()),
    }


def _as_text(result: dict[str, Any]) -> str:
    def row(name: str, verdict: dict[str, Any]) -> list[str]:
        network, solver = outcome(verdict["network"]), outcome(verdict["solver"])
        return [name, f"{network} ({verdict['chance']:.0%})", solver, "" if network == solver else "wrong"]

    rows = [row(result["board"], result)]
    rows += [row(f"{result['to_move']} takes {move['cell']}", move) for move in result["moves"]]
    whole = result["compared"] == result["positions"]
    lines = ", ".join("-".join(map(str, line)) for line in result["game"]["lines"])
    return (
        fill(f"A game of {result['game']['cells']} cells, with the lines {lines}.", 100, break_on_hyphens=False)
        + "\n\n"
        + draw_table(["With perfect play", "The network", "The solver", ""], rows, names=4)
        + f"\n\nThey agree on {result['agreed']:,} of {'all ' * whole}{result['compared']:,} positions"
        + ("." if whole else f", spread over the number of marks, out of {result['positions']:,}.")
    )
