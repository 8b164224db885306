"""The relative strength of the ladder's opponents, from a tournament among them on two boards."""

import sys

from benchmarks.record import Row, record
from tictac.agents.ladder import LADDER
from tictac.api import tournament


def ratings(board: str, games: int) -> list[Row]:
    standings = tournament(LADDER, shape=board, games=games).standings
    print(standings)
    rows = standings[["elo", "elo_low", "elo_high"]].reset_index().to_dict("records")
    return [{"board": board, **{str(key): value for key, value in row.items()}} for row in rows]


def main(games: int = 100) -> None:
    record("ladder", [row for board in ("9x9x5", "15x15x5") for row in ratings(board, games)])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
