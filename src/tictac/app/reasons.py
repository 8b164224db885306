"""Why an agent moved as it did, and what perfect play makes of that, in the words of the console and the page."""

from collections.abc import Sequence
from dataclasses import dataclass

from tictac.examiner.drawing import how_soon
from tictac.examiner.explanation import Explanation, MoveValue
from tictac.game.cell_names import all_of, one_of


@dataclass(frozen=True)
class MoveInWords:
    cell: int
    value: str
    truth: str
    chance: float  # that the agent makes this move
    sound: bool | None  # whether it keeps the best result; None if every move loses, or if that is unknown


@dataclass(frozen=True)
class Words:
    moves: list[MoveInWords]
    notes: list[str]  # on what the values mean
    choice: str  # how it chooses
    comparison: str  # with perfect play


def in_words(explanation: Explanation, names: Sequence[str], taken: int | None = None) -> Words:
    """About the move that it has `taken`, or else about all that it might make. `names` has a name for each cell."""
    digits = _digits_needed(explanation.moves)
    moves = [
        MoveInWords(move.cell, _value(move, digits), _truth(move), move.chance, _is_sound(move, explanation))
        for move in explanation.moves
    ]
    notes = [f"The agent's scale: {explanation.scale}"]
    if any(not move.learned and move.value is not None for move in explanation.moves):
        notes.append("* Never learned: this is still the value that it started with.")
    if any(move.result != "draw" and (move.moves_to_end or 0) > 1 for move in explanation.moves):
        notes.append("The moves to a win or a loss are those of both sides, counting this one.")
    return Words(moves, notes, _choice(explanation, names, taken), _comparison(explanation, names, taken))


def signed(value: float, digits: int = 2) -> str:
    return f"{value:+z.{digits}f}"


def _choice(explanation: Explanation, names: Sequence[str], taken: int | None) -> str:
    chosen = [move for move in explanation.moves if move.chance]
    cells, values = [move.cell for move in chosen], [move.value for move in explanation.moves if move.value is not None]
    picking = "it would pick one at random" if taken is None else f"it picked {names[taken]} at random"
    if not values:
        return f"It has no values for this position, so every empty cell is alike; {picking}."
    if len({move.chance for move in chosen}) > 1:
        drawn = next((move for move in chosen if move.cell == taken), max(chosen, key=lambda move: move.chance))
        return f"It draws its move by chances of its own, and gives {names[drawn.cell]} {drawn.chance:.0%}."
    if not explanation.has_values:
        named = f"Its code named {all_of(cells, names)}, and gave no values"
        return f"{named}; {picking}." if len(cells) > 1 else f"{named}."

    value, name = chosen[0].value, names[cells[0]]
    taking = "it would take" if taken is None else "it took"
    if value is None or value < max(values):
        among = "that its search tried" if chosen[0].visits is not None else "that it considers"
        return f"Of the moves {among}, {all_of(cells, names)} came out best, so {taking} {names[taken or cells[0]]}."
    tied = [move.cell for move in explanation.moves if move.value == value]
    if len(cells) > 1:
        return f"{all_of(tied, names)} share its highest value; {picking}."
    if len(tied) > 1:
        which = f"the first, {name}" if cells[0] == tied[0] else name
        return f"{all_of(tied, names)} share its highest value; {taking} {which}."
    if len(explanation.moves) == 1:
        return f"Only {name} is left."
    lead = value - max((other for other in values if other < value), default=value)
    margin = f", by {lead:.2f}" if lead >= 0.01 else ", by less than 0.01" if lead else ""
    return f"{name} has its highest value{margin}, so {taking} that."


def _comparison(explanation: Explanation, names: Sequence[str], taken: int | None) -> str:
    judged = [move for move in explanation.moves if (move.chance if taken is None else move.cell == taken)]
    if all(move.result == "win" and move.moves_to_end == 1 for move in judged):
        return "That wins at once."
    if not explanation.best_moves or any(move.result == "unknown" for move in judged):
        return "The search could not tell whether that keeps the best result."
    at_stake, quickest = _at_stake(explanation), explanation.quickest_moves
    right = one_of(quickest or explanation.best_moves, names)
    wrong = [move.cell for move in judged if move.cell not in explanation.best_moves]
    if wrong:
        if len(wrong) < len(judged):
            return f"It may throw away the {at_stake}, by playing {one_of(wrong, names)}. Perfect play takes {right}."
        return f"That throws away the {at_stake}. Perfect play takes {right}."
    slower = [move for move in judged if quickest and move.cell not in quickest]
    if at_stake == "loss":
        return "Every move loses against perfect play" + (f", but {right} holds out longest." if slower else ".")
    if at_stake == "win" and slower:
        return f"That keeps the win, but the quickest way is {right}."
    return f"That keeps the {at_stake}."


def _at_stake(explanation: Explanation) -> str:
    return next((move.result for move in explanation.moves if move.cell in explanation.best_moves), "unknown")


def _is_sound(move: MoveValue, explanation: Explanation) -> bool | None:
    is_moot = move.result == "unknown" or _at_stake(explanation) in ("loss", "unknown")
    return None if is_moot else move.cell in explanation.best_moves


def _digits_needed(moves: Sequence[MoveValue]) -> int:
    """A cell has room for three. Where those do not show which value is the highest, the sentence says it."""
    top = sorted({move.value for move in moves if move.value is not None})[-2:]
    return 2 if len({round(value, 2) for value in top}) == len(top) else 3


def _value(move: MoveValue, digits: int) -> str:
    return "none" if move.value is None else f"{'' if move.learned else '* '}{signed(move.value, digits)}"


def _truth(move: MoveValue) -> str:
    verb = {"win": "wins", "draw": "draws", "loss": "loses", "unknown": "unknown"}[move.result]
    return verb if move.result == "draw" else f"{verb} {how_soon(move.moves_to_end)}".strip()
