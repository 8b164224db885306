"""An entrant as a row of a table, and as JSON."""

from dataclasses import asdict
from typing import Any

from tictac.examiner.entrants import Entrant

CHANCES = [f"{seat}_{result}" for seat in ("first", "second") for result in ("win", "draw", "loss")]
RATING_COLUMNS = ["agent", *CHANCES, "beatable", "problem"]


def as_row(entrant: Entrant) -> dict[str, Any]:
    row: dict[str, Any] = {"agent": entrant.name, "problem": entrant.notes}
    rating = entrant.rating
    if rating:
        row |= {"beatable": rating.beatable, "optimal_moves": rating.optimal_moves, "method": rating.method}
        for name, seat in rating.seats().items():
            row |= {
                f"{name}_win": seat.win,
                f"{name}_draw": seat.draw,
                f"{name}_loss": seat.loss,
                f"{name}_games": seat.games,
            }
            for result, (low, high) in (seat.intervals or {}).items():
                row |= {f"{name}_{result}_low": low, f"{name}_{result}_high": high}
    return row


def as_fields(entrant: Entrant, mistakes: int) -> dict[str, Any]:
    rating = entrant.rating
    if not rating:
        return {"problem": entrant.notes}
    return {
        **{name: asdict(seat) for name, seat in rating.seats().items()},
        "optimal_moves": rating.optimal_moves,
        "mistake_count": rating.mistake_count,
        "mistakes": [asdict(mistake) for mistake in rating.mistakes[:mistakes]],
        "problem": entrant.notes,
        "method": rating.method,
    } | ({key: asdict(rating)[key] for key in ("against_mcts", "test_positions")} if rating.against_mcts else {})
