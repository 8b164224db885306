"""What `tictac judge` says about one input."""

from dataclasses import asdict, dataclass
from typing import Any

from tictac.solver.judgement import Judgement


@dataclass(frozen=True)
class Result:
    """Its fields are those of the JSON line."""

    input: str
    board: str | None
    confidence: float
    to_move: str | None = None
    verdict: str | None = None
    best_moves: tuple[int, ...] = ()
    problem: str | None = None
    sure: bool = True
    doubtful_cells: tuple[int, ...] = ()
    vision: dict[str, str | float] | None = None
    saved: str | None = None
    quickest_moves: tuple[int, ...] = ()
    moves_to_end: int | None = None
    boards: tuple[dict[str, Any], ...] | None = None  # of a picture
    undecided_moves: tuple[int, ...] = ()
    crowded: bool = False  # the picture may hold more boards than were read


def result_of(item: str, judgement: Judgement, confidence: float) -> Result:
    known = {key: value for key, value in asdict(judgement).items() if key != "first"}
    return Result(item, confidence=confidence, **known)
