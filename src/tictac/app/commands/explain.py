"""An agent's values beside the truth, in words."""

import json
from dataclasses import asdict
from textwrap import fill

from tictac.agents.loading import load_player
from tictac.agents.user_code.process import CodeOptions
from tictac.app.inputs import note_other_row_numbers, typed_or_read, who_began
from tictac.app.reasons import in_words
from tictac.examiner.drawing import draw_board, draw_table
from tictac.examiner.explanation import Explanation, explain
from tictac.game.cell_names import cell_names
from tictac.game.game import Game
from tictac.game.records import names_its_board, parse_position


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
    text = typed_or_read(board)
    if names_its_board(text):
        game, _, _ = parse_position(text, game)
    player = load_player(agent, game, options)
    _, board, is_a_record = parse_position(text, player.game, digits)
    note_other_row_numbers(text, player.game)
    explanation = explain(player, board, who_began(first, is_a_record), seconds)
    print(json.dumps(asdict(explanation)) if as_json else as_text(explanation, player.game))


def as_text(explanation: Explanation, game: Game, taken: int | None = None) -> str:
    names = cell_names(game)
    words = in_words(explanation, names, taken)
    header = ["Cell", f"For {explanation.to_move}, with perfect play", "Its value", "It plays"]
    searches = explanation.moves[0].visits is not None
    header.append("Its visits")
    rows = [
        [
            names[move.cell],
            move.truth,
            move.value,
            f"{100 * move.chance:.3g}%" if move.chance else "",
            str(facts.visits),
        ]
        for move, facts in zip(words.moves, explanation.moves, strict=True)
        # Of a large board's moves, those that the search leaves unknown would fill the screen.
        if move.chance or facts.visits or move.truth != "unknown" or len(words.moves) <= 40
    ]
    if not searches:
        header, rows = header[:-1], [row[:-1] for row in rows]
    return "\n\n".join(
        [
            draw_board(explanation.board, game),
            draw_table(header, rows, 2),
            "\n".join(fill(note, 100) for note in [*words.notes, f"{words.choice} {words.comparison}"]),
        ]
    )
