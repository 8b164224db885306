"""`tictac review`: where a game was lost."""

import json
from dataclasses import asdict
from textwrap import fill

from tictac.app.inputs import typed_or_read
from tictac.core.console import printable
from tictac.examiner.drawing import draw_moves
from tictac.examiner.game_review import review_record
from tictac.game.game import Game
from tictac.game.records import parse_game_record


def review_game(given: str, *, game: Game | None, as_json: bool, seconds: float) -> None:
    record = parse_game_record(typed_or_read(given), game)
    review = review_record(record, seconds)
    if as_json:
        print(json.dumps(asdict(review)))
        return
    if record.players:
        print(printable(f"X is {record.players[0]}, and O is {record.players[1]}."), end="\n\n")
    print(draw_moves(record.moves, record.game), fill(review.words, 100), sep="\n\n")
