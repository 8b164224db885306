"""An entrant as a row of a table, and as JSON."""

from dataclasses import asdict
from typing import Any

from tictac.examiner.entrants import Entrant
from tictac.examiner.rating import Rating

CHANCES = [f"{seat}_{result}" for seat in ("first", "second") for result in ("win", "draw", "loss")]
RATING_COLUMNS = ["agent", *CHANCES, "beatable", "problem"]
STRENGTH_COLUMNS = ["ladder_points", "attack", "defence", "opponent_points"]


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
        row |= strengths(rating) | {f"{each.opponent}_points".replace("-", "_"): each.points for each in rating.ladder}
    return row


def strengths(rating: Rating) -> dict[str, float]:
    """By STRENGTH_COLUMNS, those shares that it has."""
    shares = {}
    if rating.ladder:
        shares["ladder_points"] = sum(each.points for each in rating.ladder) / len(rating.ladder)
    for name, scores in (("attack", rating.test_positions), ("defence", rating.defence_positions)):
        if scores:
            shares[name] = sum(each.kept for each in scores) / sum(each.positions for each in scores)
    if rating.opponent:
        shares["opponent_points"] = rating.opponent.points
    return shares


def as_fields(entrant: Entrant, mistakes: int) -> dict[str, Any]:
    rating = entrant.rating
    if not rating:
        return {"problem": entrant.notes}
    further: tuple[str, ...] = (
        ("against_mcts", "test_positions", "defence_positions", "ladder") if rating.against_mcts else ()
    )
    further += ("opponent",) if rating.opponent else ()
    return {
        **{name: asdict(seat) for name, seat in rating.seats().items()},
        "optimal_moves": rating.optimal_moves,
        "mistake_count": rating.mistake_count,
        "mistakes": [asdict(mistake) for mistake in rating.mistakes[:mistakes]],
        "problem": entrant.notes,
        "method": rating.method,
    } | {key: asdict(rating)[key] for key in further}
