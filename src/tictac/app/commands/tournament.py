"""`tictac tournament`."""

from pathlib import Path

import pandas as pd
from tqdm import tqdm

from tictac.app.csv_option import ready_for_table
from tictac.app.drawing import draw_table
from tictac.core.csv_tables import write_csv
from tictac.core.errors import InputError
from tictac.examiner.entrants import enter
from tictac.examiner.tournament import PAIR_COLUMNS, all_pairs, standings
from tictac.game.game import Game

COLUMNS = [*PAIR_COLUMNS, "problem"]


def hold_tournament(agents: list[str], *, game: Game, timeout: float, csv: Path | None) -> bool:
    """Whether the agents were all found."""
    if len(agents := list(dict.fromkeys(agents))) < 2:
        raise InputError("a tournament needs at least two different agents")
    if csv:
        ready_for_table(csv, COLUMNS, agents)
    entrants = [enter(agent, game, timeout) for agent in tqdm(agents, "Asking", leave=False, disable=None)]
    games = all_pairs({entrant.name: entrant.player for entrant in entrants if entrant.player})
    problems = [{"first": entrant.name, "problem": entrant.problem} for entrant in entrants if entrant.problem]
    print(_as_text(games) if len(games) else "Fewer than two agents could play.")
    if problems:
        print("", *(f"{row['first']}: {row['problem']}" for row in problems), sep="\n")
    if csv:
        write_csv(csv, pd.DataFrame([*games.to_dict("records"), *problems], columns=COLUMNS))
    return all(entrant.found for entrant in entrants)


def _as_text(games: pd.DataFrame) -> str:
    pairs = [[x, o, *(f"{chance:.2%}" for chance in chances)] for x, o, *chances in games.to_numpy()]
    places = [
        [str(agent), *(f"{chance:.2%}" for chance in chances), f"{points:.4f}"]
        for agent, *chances, points in standings(games).itertuples()
    ]
    return "\n\n".join(
        [
            draw_table(["Moving first", "Moving second", "first wins", "draw", "second wins"], pairs, names=2),
            draw_table(["Over both seats", "win", "draw", "loss", "points a game"], places),
        ]
    )
