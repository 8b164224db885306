"""An agent's values beside the truth, in words."""

import json
from dataclasses import asdict, dataclass
from textwrap import fill

from tictac.agents.loading import load_player
from tictac.agents.user_code.process import CodeOptions
from tictac.app.drawing import draw_board, draw_table, how_soon, listed
from tictac.examiner.explanation import Explanation, MoveValue, explain
from tictac.game.game import Game
from tictac.game.notation import parse_board


@dataclass(frozen=True)
class MoveInWords:
    cell: int
    value: str
    truth: str
    chance: float  # that the agent makes this move
    sound: bool  # whether it keeps the best result


@dataclass(frozen=True)
class Words:
    """An explanation as the console and the page show it."""

    moves: list[MoveInWords]
    notes: list[str]  # on what the values mean
    comparison: str  # with perfect play


def explain_agent(
    agent: str,
    board: str,
    *,
    game: Game | None,
    first: str,
    digits: str | None,
    as_json: bool,
    options: CodeOptions,
    seconds: float,
) -> None:
    player = load_player(agent, game, options)
    explanation = explain(player, parse_board(board, player.game, digits), first, seconds)
    print(json.dumps(asdict(explanation)) if as_json else as_text(explanation, player.game))


def in_words(explanation: Explanation) -> Words:
    digits = _digits_needed([move.value for move in explanation.moves if move.value is not None])
    moves = [
        MoveInWords(move.cell, _value(move, digits), _truth(move), move.chance, move.cell in explanation.best_moves)
        for move in explanation.moves
    ]
    notes = [f"The agent's scale: {explanation.scale}"]
    if any(not move.learned and move.value is not None for move in explanation.moves):
        notes.append("* Never learned: this is still the value that it started with.")
    if all(move.value is None for move in explanation.moves):
        notes.append("It has no values for this position, having never learned from it, so it moves at random.")
    return Words(moves, notes, _comparison(explanation))


def as_text(explanation: Explanation, game: Game) -> str:
    words = in_words(explanation)
    header = ["Cell", f"For {explanation.to_move}, with perfect play", "Its value", "It plays"]
    searches = explanation.moves[0].visits is not None
    rows = [
        [str(move.cell), move.truth, move.value, f"{100 * move.chance:.3g}%" if move.chance else ""]
        + [str(facts.visits)] * searches
        for move, facts in zip(words.moves, explanation.moves, strict=True)
        # Of a large board's moves, those that the search leaves unknown would fill the screen.
        if move.chance or facts.visits or move.truth != "unknown" or len(words.moves) <= 40
    ]
    return "\n\n".join(
        [
            draw_board(explanation.board, game.cols),
            draw_table(header + ["Its visits"] * searches, rows, 2),
            "\n".join(fill(note, 100) for note in [*words.notes, words.comparison]),
        ]
    )


def _digits_needed(values: list[float]) -> int:
    """Enough that the highest value shows as the highest."""
    top = sorted(set(values))[-2:]
    return next((digits for digits in range(2, 6) if len({round(value, digits) for value in top}) == len(top)), 6)


def _value(move: MoveValue, digits: int) -> str:
    return "none" if move.value is None else f"{'' if move.learned else '* '}{move.value:+.{digits}f}"


def _truth(move: MoveValue) -> str:
    verb = {"win": "wins", "draw": "draws", "loss": "loses", "unknown": "unknown"}[move.result]
    return verb if move.result == "draw" else f"{verb} {how_soon(move.moves_to_end)}".strip()


def _comparison(explanation: Explanation) -> str:
    chosen = [move for move in explanation.moves if move.chance]
    if not explanation.best_moves or any(move.result == "unknown" for move in chosen):
        return "The search could not tell whether its move keeps the best result."
    at_stake = next(move.result for move in explanation.moves if move.cell in explanation.best_moves)
    right = listed(explanation.quickest_moves or explanation.best_moves)
    if wrong := [move.cell for move in chosen if move.cell not in explanation.best_moves]:
        verb = "throws" if len(wrong) == len(chosen) else "may throw"
        return f"It {verb} away the {at_stake}, by playing {listed(wrong)}. Perfect play: {right}."
    if at_stake == "loss":
        return "Every move loses." + f" Holding out longest: {right}." * bool(explanation.quickest_moves)
    if explanation.quickest_moves and any(move.cell not in explanation.quickest_moves for move in chosen):
        return f"It keeps the win, but the quickest way is {right}."
    return "Perfect play agrees."
