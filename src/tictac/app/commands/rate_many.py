"""`tictac rate` for several agents, a row each."""

import json
from pathlib import Path

import pandas as pd

from tictac.agents.user_code.process import CodeOptions
from tictac.app.csv_option import INTERRUPTED, keep_earlier_table, ready_for_table
from tictac.core.console import printable
from tictac.core.csv_tables import write_csv
from tictac.examiner.copies import Sharing
from tictac.examiner.drawing import draw_table
from tictac.examiner.entrants import Entrant, enter_all, opponent_named, sampling_for
from tictac.examiner.lineup import loaders_for
from tictac.examiner.rating import Rating
from tictac.examiner.table_rows import RATING_COLUMNS, STRENGTH_COLUMNS, as_fields, as_row, strengths
from tictac.examiner.wording import YES_OR_NO, chance_in_words, opponent_in_words
from tictac.game.game import Game


def rate_agents(
    agents: list[str],
    *,
    game: Game | None,
    options: CodeOptions,
    sharing: Sharing,
    as_json: bool,
    csv: Path | None,
    mistakes: int,
    opponent: str | None,
) -> bool:
    """Whether they were all found. One that is broken has its row, and that is no failure of the command."""
    if csv:
        ready_for_table(csv, RATING_COLUMNS, agents)
    entered, theirs = list[Entrant](), opponent_named(opponent, game, options)
    try:
        with loaders_for(agents, game, options, sharing, spare=csv) as loaders:
            for entrant in enter_all(loaders, sampling_for(options), entered, theirs):
                if as_json:
                    print(json.dumps({"agent": entrant.name, **as_fields(entrant, mistakes)}), flush=True)
    except KeyboardInterrupt:
        if csv:
            keep_earlier_table(csv)
        _report(agents, entered, as_json, csv)
        raise
    _report(agents, entered, as_json, csv)
    return all(entrant.found for entrant in entered)


def _report(agents: list[str], entered: list[Entrant], as_json: bool, csv: Path | None) -> None:
    by_name = {entrant.name: entrant for entrant in entered}
    entrants = [by_name.get(name) or Entrant(name, problem=INTERRUPTED) for name in map(printable, agents)]
    if not as_json:
        print(_as_text(entrants))
    if csv:
        rows = list(map(as_row, entrants))
        further = [column for column in STRENGTH_COLUMNS if any(column in row for row in rows)]
        write_csv(csv, pd.DataFrame(rows, columns=[*RATING_COLUMNS, *further]))


def _as_text(entrants: list[Entrant]) -> str:
    def figures(rating: Rating) -> list[str]:
        chances = [chance_in_words(seat, key) for seat in rating.seats().values() for key in ("win", "draw", "loss")]
        shares = [f"{strengths(rating)[column]:.1%}" if column in strengths(rating) else "" for column in further]
        return [rating.method, *chances, YES_OR_NO[rating.beatable].partition(":")[0], *shares]

    ratings = [each.rating for each in entrants if each.rating]
    further = [column for column in STRENGTH_COLUMNS if any(column in strengths(each) for each in ratings)]
    header = [f"Against {opponent_in_words(ratings[0]) if ratings else 'random'}", "", "first: win", "draw", "loss"]
    header += ["second: win", "draw", "loss", "beatable", *(column.replace("_", " ") for column in further)]
    lines = [[each.name, *(figures(each.rating) if each.rating else ["not rated"])] for each in entrants]
    problems = [f"{each.name}: {each.notes}" for each in entrants if each.notes]
    drawn = draw_table(header, lines, names=2)
    return "\n".join([drawn, "", *problems]) if problems else drawn
