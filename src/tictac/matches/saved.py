"""A tournament's folder: what was asked for, each game as it ends, and the standings."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from tictac.core.console import printable
from tictac.core.csv_tables import as_csv, read_csv, write_csv
from tictac.core.errors import DamagedFileError, InputError
from tictac.core.paths import exists, visible_entries
from tictac.core.whole_files import write_bytes, write_text
from tictac.game.board import TIE, O, X
from tictac.game.cell_names import as_move_list, cell_names
from tictac.game.game import QUBIC, Game
from tictac.game.records import Record, as_sgf
from tictac.matches.referee import Played
from tictac.matches.runner import Contestant, Fixture, Rules

SETTINGS, GAMES, STANDINGS = "tournament.json", "games.csv", "standings.csv"
_FORMAT = 1
_GAME_COLUMNS = ["file", "opening", "first", "second", "result", "forfeit", "first_seconds", "second_seconds", "moves"]
_STANDING_COLUMNS = ["agent", "games", "points", "forfeits", "elo", "elo_low", "elo_high"]
_RESULTS = {X: "first", TIE: "draw", O: "second"}


def is_a_tournament(folder: Path) -> bool:
    return exists(folder / SETTINGS)


class SavedTournament:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.settings: dict[str, Any] = json.loads((folder / SETTINGS).read_bytes())
            self.game, version = Game.from_keys(self.settings["board"]), self.settings["format"]
        except (ValueError, KeyError, TypeError):
            raise DamagedFileError(f"{folder / SETTINGS}: not written by tictac tournament") from None
        if version != _FORMAT:
            raise InputError(f"{folder}: format {version} needs a newer release of tictac")

    @classmethod
    def start(cls, folder: Path, game: Game, contestants: Sequence[Contestant], rules: Rules) -> "SavedTournament":
        """In a new folder, or in that of the same tournament, which may now have more openings or more agents."""
        asked = {
            "format": _FORMAT,
            "board": "qubic" if game == QUBIC else game.as_keys(),
            "seed": rules.seed,
            "move time": [rules.move_time, rules.limit],
            "agents": {each.name: each.identity for each in contestants},
            "openings": [list(moves) for moves in rules.openings],
        }
        if is_a_tournament(folder):
            asked = _continued(cls(folder).settings, asked, folder)
        elif exists(folder) and (not folder.is_dir() or visible_entries(folder)):
            raise InputError(f"--save {folder}: holds something else; name a new folder")
        write_text(folder / SETTINGS, json.dumps(asked) + "\n")
        whole_rows = (folder / GAMES).read_bytes().rpartition(b"\n")[0] if exists(folder / GAMES) else b""
        write_bytes(
            folder / GAMES, (whole_rows or ",".join(_GAME_COLUMNS).encode()) + b"\n"
        )  # a kill may cut one short
        (folder / STANDINGS).unlink(missing_ok=True)  # until it is of all the games again
        return cls(folder)

    def games(self) -> dict[Fixture, Played]:
        cells = {name: cell for cell, name in enumerate(cell_names(self.game))}
        results, games = {word: result for result, word in _RESULTS.items()}, {}
        try:
            for row in read_csv(self.folder / GAMES, dtype=str).fillna("").to_dict("records"):
                moves = tuple(cells[name] for name in row["moves"].split())
                seconds = float(row["first_seconds"]), float(row["second_seconds"])
                fixture = Fixture(int(row["opening"]) - 1, row["first"], row["second"])
                games[fixture] = Played(moves, results[row["result"]], row["forfeit"] or None, seconds)
        except (KeyError, ValueError):
            raise DamagedFileError(f"{self.folder / GAMES}: no longer as tictac tournament wrote it") from None
        return games

    def add(self, fixture: Fixture, played: Played) -> None:
        """The row comes last, so that a game which has one has its file too."""
        numbers = [1 + list(self.settings["agents"]).index(name) for name in fixture[1:]]
        names = [re.sub(r"[^\w.]+", "_", Path(name).name)[-30:] for name in fixture[1:]]
        file = f"games/{fixture.opening + 1:03}-{numbers[0]}-{names[0]}-{numbers[1]}-{names[1]}.sgf"
        forfeit = printable(played.forfeit or "")
        opening = f"The first {len(self.settings['openings'][fixture.opening])} moves are the opening."
        comment = f"{opening} The loser forfeited: {forfeit}" if forfeit else opening
        write_text(self.folder / file, as_sgf(self.record_of(fixture, played), played.result, comment))
        seconds = [round(each, 4) for each in played.seconds]
        row = [file, fixture.opening + 1, *fixture[1:], _RESULTS[played.result], forfeit, *seconds]
        line = as_csv(pd.DataFrame([[*row, as_move_list(played.moves, self.game)]])).partition("\n")[2]
        with (self.folder / GAMES).open("ab") as games:
            games.write(line.encode())

    def record_of(self, fixture: Fixture, played: Played) -> Record:
        forfeited_by = X + O - played.result if played.forfeit else None
        return Record(self.game, played.moves, (fixture.first, fixture.second), forfeited_by)

    def write_standings(self, standings: pd.DataFrame) -> None:
        table = standings.rename(columns={"points": "share", "total_points": "points"}).reset_index()
        table = table.round({"elo": 1, "elo_low": 1, "elo_high": 1, "seconds_per_move": 4})
        write_csv(self.folder / STANDINGS, table[[*_STANDING_COLUMNS, "share", "seconds_per_move"]], "%.10g")

    def standings(self) -> pd.DataFrame:
        """Empty while the tournament is still being played."""
        path = self.folder / STANDINGS
        return read_csv(path, dtype={"agent": str}) if exists(path) else pd.DataFrame(columns=_STANDING_COLUMNS)


def _continued(saved: dict[str, Any], asked: dict[str, Any], folder: Path) -> dict[str, Any]:
    differing = [key for key in ("board", "seed", "move time") if saved[key] != json.loads(json.dumps(asked[key]))]
    if any(old != new for old, new in zip(saved["openings"], asked["openings"], strict=False)):
        differing.append("list of openings")
    differing += [
        f"version of {name}" for name, now in asked["agents"].items() if saved["agents"].get(name, now) != now
    ]
    if differing:
        raise InputError(f"--save {folder}: holds a tournament with another {differing[0]}; name a new folder")
    openings = max(saved["openings"], asked["openings"], key=len)
    return asked | {"agents": saved["agents"] | asked["agents"], "openings": openings}
