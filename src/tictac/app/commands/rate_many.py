"""`tictac rate` for several agents, a row each."""

import json
from pathlib import Path

import pandas as pd

from tictac.agents.user_code.process import CodeOptions
from tictac.app.csv_option import INTERRUPTED, keep_earlier_table, ready_for_table
from tictac.app.drawing import draw_table
from tictac.core.console import printable
from tictac.core.csv_tables import write_csv
from tictac.examiner.copies import Sharing
from tictac.examiner.entrants import Entrant, enter_all, loaders_for, sampling_for
from tictac.examiner.rating import Rating
from tictac.examiner.table_rows import RATING_COLUMNS, as_fields, as_row
from tictac.examiner.wording import YES_OR_NO, chance_in_words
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
) -> bool:
    """Whether they were all found. One that is broken has its row, and that is no failure of the command."""
    if csv:
        ready_for_table(csv, RATING_COLUMNS, agents)
    entered: list[Entrant] = []
    try:
        with loaders_for(agents, game, options, sharing, spare=csv) as loaders:
            for entrant in enter_all(loaders, sampling_for(options), entered):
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
        write_csv(csv, pd.DataFrame(map(as_row, entrants), columns=RATING_COLUMNS))


def _as_text(entrants: list[Entrant]) -> str:
    def figures(rating: Rating) -> list[str]:
        chances = [chance_in_words(seat, key) for seat in rating.seats().values() for key in ("win", "draw", "loss")]
        return [rating.method, *chances, YES_OR_NO[rating.beatable].partition(":")[0]]

    header = ["Against random", "", "first: win", "draw", "loss", "second: win", "draw", "loss", "beatable"]
    lines = [[each.name, *(figures(each.rating) if each.rating else ["not rated"])] for each in entrants]
    problems = [f"{each.name}: {each.notes}" for each in entrants if each.notes]
    drawn = draw_table(header, lines, names=2)
    return "\n".join([drawn, "", *problems]) if problems else drawn
