"""`tictac tournament`."""

from pathlib import Path
from typing import Any

import pandas as pd

from tictac.agents.user_code.process import CodeOptions
from tictac.app.csv_option import ready_for_table
from tictac.app.drawing import draw_table
from tictac.core.csv_tables import write_csv
from tictac.core.errors import InputError
from tictac.core.intervals import wilson_interval
from tictac.examiner.copies import Sharing
from tictac.examiner.entrants import enter_all, loaders_for, sampling_for
from tictac.examiner.tournament import PAIR_COLUMNS, Tournament, hold_tournament
from tictac.game.game import Game


def run_tournament(agents: list[str], *, game: Game, options: CodeOptions, sharing: Sharing, csv: Path | None) -> bool:
    """Whether the agents were all found."""
    agents = list(dict.fromkeys(agents))
    if len(agents) < 2:
        raise InputError("a tournament needs at least two different agents")
    if csv:
        ready_for_table(csv, PAIR_COLUMNS, agents)
    with loaders_for(agents, game, options, sharing, spare=csv) as loaders:
        sampling = sampling_for(options)._replace(brief=True)
        entrants = list(enter_all(loaders, sampling, [], plays_on=True))
        held = hold_tournament({each.name: each.assessment for each in entrants if each.assessment}, sampling)
    print(_as_text(held) if len(held.pairs) else "Fewer than two agents could play.")
    problems = [{"first": entrant.name, "problem": entrant.notes} for entrant in entrants if entrant.notes]
    if problems:
        print("", *(f"{row['first']}: {row['problem']}" for row in problems), sep="\n")
    if csv:
        rows = pd.DataFrame([*held.pairs.to_dict("records"), *problems], columns=PAIR_COLUMNS)
        write_csv(csv, rows.astype({"games": "Int64"}))
    return all(entrant.found for entrant in entrants)


def _as_text(held: Tournament) -> str:
    def figures(pair: dict[Any, Any]) -> list[str]:
        chances = [pair[key] for key in ("first_win", "draw", "second_win")]
        if pd.notna(pair["problem"]):
            return ["", "", "", f"failed: {pair['problem']}"]
        if pair["method"] == "exact":
            return [*(f"{chance:.2%}" for chance in chances), "exact"]
        games = pair["games"]
        ends = [wilson_interval(round(chance * games), games) for chance in chances]
        shares = [
            f"{chance:.0%} ({100 * low:.0f} to {100 * high:.0f})"
            for chance, (low, high) in zip(chances, ends, strict=True)
        ]
        return [*shares, f"sampled from {games} games"]

    pairs = [[pair["first"], pair["second"], *figures(pair)] for pair in held.pairs.to_dict("records")]
    places = [
        [str(agent), *(f"{chance:.2%}" for chance in chances), f"{points:.4f}"]
        for agent, *chances, points in held.standings.itertuples()
    ]
    return "\n\n".join(
        [
            draw_table(["Moving first", "Moving second", "first wins", "draw", "second wins", ""], pairs, names=2),
            draw_table(["Over both seats", "win", "draw", "loss", "points a game"], places),
        ]
    )
