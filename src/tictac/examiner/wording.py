"""A seat's figures in words, which always tell a sample from a proof."""

from tictac.examiner.rating import SeatRating


def chance_in_words(seat: SeatRating, result: str, digits: int = 2) -> str:
    if not seat.intervals:
        return f"{getattr(seat, result):.{digits}%}"
    low, high = seat.intervals[result]
    return f"{getattr(seat, result):.1%} ({100 * low:.1f} to {100 * high:.1f})"


def beatable_in_words(seat: SeatRating) -> str:
    if seat.beatable and seat.ways_to_beat:
        return f"yes, in {seat.ways_to_beat:,} {'way' if seat.ways_to_beat == 1 else 'ways'}"
    return YES_OR_NO[seat.beatable]


YES_OR_NO = {True: "yes", False: "no", None: "unknown: no lost game was found"}
