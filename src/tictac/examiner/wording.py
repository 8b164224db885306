"""A seat's figures in words, which always tell a sample from a proof."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # these classes show themselves through this module
    from tictac.examiner.mistakes import Mistake
    from tictac.examiner.rating import Rating, SeatRating


def chance_in_words(seat: SeatRating, result: str, digits: int = 2) -> str:
    if not seat.intervals:
        return f"{getattr(seat, result):.{digits}%}"
    low, high = seat.intervals[result]
    return f"{getattr(seat, result):.1%} ({100 * low:.1f} to {100 * high:.1f})"


def beatable_in_words(seat: SeatRating) -> str:
    if seat.beatable and seat.ways_to_beat:
        return f"yes, in {seat.ways_to_beat:,} {'way' if seat.ways_to_beat == 1 else 'ways'}"
    return YES_OR_NO[seat.beatable]


def opponent_in_words(rating: Rating) -> str:
    return rating.opponent.opponent if rating.opponent else "random"


def match_rows(rating: Rating) -> list[list[str]]:
    """Under MATCH_HEADER."""
    rows = []
    for each in filter(None, (*rating.ladder, rating.opponent)):
        low, high = each.interval or (each.points, each.points)
        rows.append([each.opponent, str(each.games), f"{each.points:.1%} ({100 * low:.1f} to {100 * high:.1f})"])
    return rows


def depth_rows(rating: Rating) -> list[list[str]]:
    """Under DEPTH_HEADER."""
    return [
        [
            each.depth,
            str(each.positions),
            f"{each.kept / each.positions:.1%} ({100 * each.interval[0]:.1f} to {100 * each.interval[1]:.1f})",
            str(each.thrown_away),
            str(each.positions - each.kept - each.thrown_away),
        ]
        for each in (*rating.test_positions, *rating.defence_positions)
    ]


def how_often(mistake: Mistake) -> str:
    return "a test position" if mistake.frequency is None else f"in {100 * mistake.frequency:.3g}% of its games"


def where_it_errs(rating: Rating) -> str:
    return "Test positions" if rating.against_mcts else "Positions of its own games"


MATCH_HEADER = ["From balanced openings, against", "games", "points"]
DEPTH_HEADER = ["Test positions", "asked", "right", "wrong", "undecided"]
YES_OR_NO = {True: "yes", False: "no", None: "unknown: none found, which is no proof"}
