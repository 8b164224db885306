"""Rating many agents at once, a row each."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from tictac.app.commands.rate import as_fields
from tictac.app.csv_option import ready_for_table
from tictac.app.drawing import draw_table
from tictac.core.csv_tables import write_csv
from tictac.examiner.entrants import Entrant, enter
from tictac.game.game import Game

CHANCES = [f"{seat}_{result}" for seat in ("first", "second") for result in ("win", "draw", "loss")]
COLUMNS = ["agent", *CHANCES, "beatable", "problem"]


def grade_agents(
    agents: list[str], *, game: Game | None, timeout: float, as_json: bool, csv: Path | None, mistakes: int
) -> bool:
    """Whether they were all found. One that is broken has its row, and that is no failure of the grading."""
    if csv:
        ready_for_table(csv, COLUMNS, agents)
    rows, all_found = [], True
    for agent in tqdm(agents, "Rating", leave=False, disable=as_json or None):
        entrant = enter(agent, game, timeout)
        rows.append(_row(entrant))
        all_found &= entrant.found
        if as_json:
            print(json.dumps({"agent": entrant.name, **as_fields(entrant, mistakes)}), flush=True)
    if not as_json:
        print(_as_text(rows))
    if csv:
        write_csv(csv, pd.DataFrame(rows, columns=COLUMNS))
    return all_found


def _row(entrant: Entrant) -> dict[str, Any]:
    row: dict[str, Any] = {"agent": entrant.name, "problem": entrant.problem}
    if entrant.rating:
        for name, seat in entrant.rating.seats().items():
            row |= {f"{name}_win": seat.win, f"{name}_draw": seat.draw, f"{name}_loss": seat.loss}
        row["beatable"] = entrant.rating.first.beatable or entrant.rating.second.beatable
    return row


def _as_text(rows: list[dict[str, Any]]) -> str:
    header = ["Exact, against random", "first: win", "draw", "loss", "second: win", "draw", "loss", "beatable"]
    lines = [
        [row["agent"], *(f"{row[key]:.2%}" for key in CHANCES), "yes" if row["beatable"] else "no"]
        if "beatable" in row
        else [row["agent"], "not rated"]
        for row in rows
    ]
    problems = [f"{row['agent']}: {row['problem']}" for row in rows if row["problem"]]
    return "\n".join([draw_table(header, lines), *([""] + problems if problems else [])])
