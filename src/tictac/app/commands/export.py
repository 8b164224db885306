"""Writing an agent in a study's format."""

import sys

import numpy as np

from tictac.agents.loading import load_player
from tictac.agents.study_files import as_action_table, as_position_table, q_csv_lines, td_text_lines
from tictac.agents.tables import Table
from tictac.core.errors import InputError
from tictac.game.game import CLASSIC
from tictac.solver.tables import open_boards


def export_agent(agent: str, *, as_q_csv: bool, approximate: bool) -> None:
    player = load_player(agent)
    if player.game != CLASSIC:
        raise InputError(f"{agent} plays {player.game}, and the studies' formats hold only {CLASSIC}")
    table: Table
    if as_q_csv:
        lines = q_csv_lines(table := as_action_table(player))
    else:
        lines = td_text_lines(table := as_position_table(player))
    if not len(table.keys):
        raise InputError(f"{agent} has no values to export")
    boards = np.concatenate(list(open_boards(CLASSIC)))
    exported, own = table.choices(boards), player.choices(boards)
    if changed := (exported & ~own).any(axis=1).sum():
        problem = f"this format cannot hold {agent} exactly: it would move otherwise in {changed:,} positions"
        if not approximate:
            other = "" if as_q_csv else "use --format q-csv, or "
            raise InputError(f"{problem}; {other}add --approximate to export that other agent")
        print(f"note: {problem}", file=sys.stderr)
    elif narrowed := (exported != own).any(axis=1).sum():
        print(f"note: in {narrowed:,} positions the file keeps only some of the moves that tie", file=sys.stderr)
    print("\n".join(lines))
