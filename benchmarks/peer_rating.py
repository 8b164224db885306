"""The examiner's rating of the peer's 6x6 model. Give the path of a clone of junxiaosong/AlphaZero_Gomoku."""

import sys
from pathlib import Path

from benchmarks.peer import Peer
from benchmarks.record import Row, record
from tictac import api
from tictac.examiner.wording import beatable_in_words


def main(clone: str, seconds: str = "100") -> None:
    rating, rows = api.rate(Peer(Path(clone), 6, 4), shape="6x6x4", seconds=float(seconds)), list[Row]()

    def add(test: str, count: int | None, share: float, interval: tuple[float, float], remark: str = "") -> None:
        rows.append(
            {"test": test, "count": count, "share": share, "low": interval[0], "high": interval[1], "remark": remark}
        )

    for opponent, seats in (("random play", rating.seats()), ("rollout MCTS", rating.against_mcts or {})):
        for name, seat in seats.items():
            lost = f"beatable: {beatable_in_words(seat)}; {seat.losing_game}"
            interval = seat.intervals["win"] if seat.intervals else (seat.win, seat.win)
            add(f"Wins against {opponent}, moving {name}", seat.games, seat.win, interval, lost)
    for score in rating.test_positions:
        proved = f"{score.thrown_away} proved mistakes"
        add(f"Keeps a {score.depth}", score.positions, score.kept / score.positions, score.interval, proved)
    record("peer_rating", rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
