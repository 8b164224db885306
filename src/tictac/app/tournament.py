"""Every agent against every other, exactly."""

from itertools import permutations
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from tictac.agents.examiner import match
from tictac.app.entrants import enter, ready_for_table
from tictac.app.grid import draw_table
from tictac.core.csv_tables import write_csv
from tictac.core.errors import InputError
from tictac.game.board import Shape

COLUMNS = ["first", "second", "first_win", "draw", "second_win", "problem"]


def hold_tournament(agents: list[str], *, shape: Shape, timeout: float, csv: Path | None) -> bool:
    """Whether the agents were all found."""
    if len(agents := list(dict.fromkeys(agents))) < 2:
        raise InputError("a tournament needs at least two different agents")
    if csv:
        ready_for_table(csv, COLUMNS, agents)
    entrants = [enter(agent, shape, timeout) for agent in tqdm(agents, "Asking", leave=False, disable=None)]
    policies = {entrant.name: entrant.policy for entrant in entrants if entrant.policy}
    games = pd.DataFrame(
        [(x, o, *match(policies[x], policies[o]), None) for x, o in permutations(policies, 2)], columns=COLUMNS
    )
    problems = [{"first": entrant.name, "problem": entrant.problem} for entrant in entrants if entrant.problem]
    print(_as_text(games) if len(games) else "Fewer than two agents could play.")
    if problems:
        print("", *(f"{row['first']}: {row['problem']}" for row in problems), sep="\n")
    if csv:
        write_csv(csv, pd.DataFrame([*games.to_dict("records"), *problems], columns=COLUMNS))
    return all(entrant.found for entrant in entrants)


def standings(games: pd.DataFrame) -> pd.DataFrame:
    """Each agent's mean over all opponents and both seats. A win is a point, and a draw half of one."""
    as_first = games.rename(columns={"first": "agent", "first_win": "win", "second_win": "loss"})
    as_second = games.rename(columns={"second": "agent", "second_win": "win", "first_win": "loss"})
    means = pd.concat([as_first, as_second]).groupby("agent", sort=False)[["win", "draw", "loss"]].mean()
    return means.assign(points=means["win"] + means["draw"] / 2).sort_values("points", ascending=False, kind="stable")


def _as_text(games: pd.DataFrame) -> str:
    pairs = [[x, o, *(f"{chance:.2%}" for chance in chances)] for x, o, *chances, _ in games.to_numpy()]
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
