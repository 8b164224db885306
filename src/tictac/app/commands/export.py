"""`tictac export`: an agent in a study's format, or a network for other programs."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal

import numpy as np

from tictac.agents.loading import load_player
from tictac.agents.study_files import as_action_table, as_position_table, q_csv_lines, read_table, td_text_lines
from tictac.agents.tables import Table
from tictac.core.errors import InputError
from tictac.core.paths import find_project
from tictac.core.whole_files import require_replaceable, write_text
from tictac.game.game import CLASSIC
from tictac.solver.tables import open_boards


def export_trained_network(name: str, kind: Literal["onnx", "pt2"], out: Path | None) -> None:
    if not out:
        raise InputError(f"--format {kind} needs --out FILE, such as --out {Path(name).stem}.{kind}")
    require_replaceable("--out", out, lambda old: old.suffix.lower() == f".{kind}")
    from tictac.notebook import load_network  # torch takes seconds to import
    from tictac.vision.export import export_network

    export_network(load_network(name, find_project(Path()) or Path()).model, kind, out)
    print(f"Wrote {out}. Its input is grey, uint8 (n, height, width), and its output the chances of a tie, O and X.")


def _is_a_table(path: Path) -> bool:
    with suppress(InputError):
        return path.suffix.lower() != ".safetensors" and read_table(path) is not None
    return False


def export_agent(agent: str, *, as_q_csv: bool, approximate: bool, out: Path | None) -> None:
    if out:
        require_replaceable("--out", out, _is_a_table)
    player = load_player(agent)
    if player.game != CLASSIC:
        raise InputError(f"{agent} plays {player.game}, and the studies' formats hold only {CLASSIC}")
    table: Table
    if as_q_csv:
        table = as_action_table(player)
        lines = q_csv_lines(table)
    else:
        table = as_position_table(player)
        lines = td_text_lines(table)
    if not len(table.keys):
        raise InputError(f"{agent} has no values to export")
    boards = np.concatenate(list(open_boards(CLASSIC)))
    exported, own = table.choices(boards), player.choices(boards)
    changed = (exported & ~own).any(axis=1).sum()
    narrowed = (exported != own).any(axis=1).sum()
    if changed:
        problem = f"this format cannot hold {agent} exactly: it would move otherwise in {changed:,} positions"
        if not approximate:
            other = "" if as_q_csv else "use --format q-csv, or "
            raise InputError(f"{problem}; {other}add --approximate to export that other agent")
        print(f"note: {problem}", file=sys.stderr)
    elif narrowed:
        print(f"note: in {narrowed:,} positions the file keeps only some of the moves that tie", file=sys.stderr)
    text = "\n".join(lines) + "\n"
    write_text(out, text) if out else sys.stdout.write(text)
