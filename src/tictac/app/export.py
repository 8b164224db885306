"""Writing an agent in a study's format."""

import sys

from tictac.agents.study_files import as_action_table, as_position_table, q_csv_lines, td_text_lines
from tictac.agents.tables import Table
from tictac.core.errors import InputError
from tictac.game.board import CLASSIC
from tictac.game.solver import solved
from tictac.players.loading import load_player


def export_agent(agent: str, *, as_q_csv: bool) -> None:
    player = load_player(agent)
    if player.shape != CLASSIC:
        raise InputError(f"{agent} plays {player.shape}, and the studies' formats hold only {CLASSIC}")
    table: Table
    if as_q_csv:
        lines = q_csv_lines(table := as_action_table(player))
    else:
        lines = td_text_lines(table := as_position_table(player))
    if not len(table.keys):
        raise InputError(f"{agent} has no values to export")
    print("\n".join(lines))
    changed = sum(
        (table.choices(moves.boards) & ~player.choices(moves.boards)).any(axis=1).sum()
        for moves in solved(CLASSIC)[0].backwards()
    )
    if changed:
        print(
            f"note: this format cannot hold the agent exactly; it may move otherwise in {changed} positions",
            file=sys.stderr,
        )
