"""Rating one agent at the command line."""

import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

import numpy as np

from tictac.agents.loading import load_player
from tictac.agents.player import Player, RandomPlayer
from tictac.agents.user_code.answers import AgentError
from tictac.agents.user_code.process import USUAL_OPTIONS, CodeOptions
from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.whole_files import replacing
from tictac.examiner.entrants import examined, opponent_named, sampling_for
from tictac.examiner.sampled_games import play_in_turn
from tictac.examiner.table_rows import as_fields
from tictac.examiner.text import Counts, rating_as_text
from tictac.examiner.walk import SEATS, seated
from tictac.game.board import TIE, O, X
from tictac.game.game import Game

_GAMES_AT_ONCE = 1 << 15


def rate_agent(
    agent: str,
    *,
    as_json: bool,
    games: int | None,
    log: Path | None,
    seed: int | None,
    game: Game | None = None,
    options: CodeOptions = USUAL_OPTIONS,
    mistakes: int = 3,
    opponent: str | None = None,
) -> None:
    if log and not games:
        raise InputError("--log-losses needs --games")
    if games and opponent:
        raise InputError("--games plays against random; for so many games against another, use tictac tournament")
    if log and exists(log):
        raise InputError(f"{log}: File exists")
    try:
        with closing(load_player(agent, game, options)) as player:
            theirs = opponent_named(opponent, player.game, options)
            entrant, played = examined(agent, player, sampling_for(options), theirs), None
            assert entrant.assessment
            if games:
                with _open_log(log) as file:
                    played = _play(entrant.assessment.player, games, np.random.default_rng(seed), file)
    except AgentError as error:
        raise InputError(printable(f"{agent}: {error}")) from None
    if as_json:
        print(json.dumps(as_fields(entrant, mistakes) | ({"played": played} if played else {})))
    else:
        print(rating_as_text(entrant.assessment.rating, entrant.notes, played, mistakes))


@contextmanager
def _open_log(path: Path | None) -> Iterator[TextIO]:
    with replacing(path) if path else nullcontext(Path(os.devnull)) as partial, partial.open("w") as file:
        yield file


def _play(player: Player, games: int, rng: np.random.Generator, log: TextIO) -> Counts:
    """Half of the games from each seat."""
    log.write("seat,cells\n")
    counts = {}
    for (name, seat), share in zip(SEATS.items(), (games - games // 2, games // 2), strict=True):
        tally, opponent = np.zeros(3, int), X + O - seat
        x, o = seated(player, seat, RandomPlayer(player.game))
        for start in range(0, share, _GAMES_AT_ONCE):
            results, cells = play_in_turn(x, o, min(_GAMES_AT_ONCE, share - start), rng)
            tally += np.bincount(results, minlength=3)
            log.writelines(f"{name},{' '.join(map(str, lost[lost >= 0]))}\n" for lost in cells[results == opponent])
        counts[name] = {"win": int(tally[seat]), "draw": int(tally[TIE]), "loss": int(tally[opponent])}
    return counts
