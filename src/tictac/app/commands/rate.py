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
from tictac.app.drawing import draw_grid, draw_table, listed
from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.whole_files import replacing
from tictac.examiner.entrants import examined, sampling_for
from tictac.examiner.mistakes import Mistake
from tictac.examiner.rating import Rating
from tictac.examiner.sampled_games import play_in_turn
from tictac.examiner.table_rows import as_fields
from tictac.examiner.walk import SEATS, seated
from tictac.examiner.wording import (
    DEPTH_HEADER,
    beatable_in_words,
    chance_in_words,
    depth_rows,
    how_often,
    where_it_errs,
)
from tictac.game.board import TIE, O, X
from tictac.game.game import Game

_GAMES_AT_ONCE = 1 << 15

Counts = dict[str, dict[str, int]]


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
) -> None:
    if log and not games:
        raise InputError("--log-losses needs --games")
    if log and exists(log):
        raise InputError(f"{log}: File exists")
    try:
        with closing(load_player(agent, game, options)) as player:
            entrant, played = examined(agent, player, sampling_for(options)), None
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


def rating_as_text(rating: Rating, problem: str | None = None, played: Counts | None = None, mistakes: int = 3) -> str:
    rows = [
        [
            f"  moving {name}",
            *(chance_in_words(seat, key, 4) for key in ("win", "draw", "loss")),
            beatable_in_words(seat),
        ]
        for name, seat in rating.seats().items()
    ]
    if rating.against_mcts:
        rows.append(["Against rollout MCTS"])
        rows += [
            [f"  moving {name}", *(chance_in_words(seat, key) for key in ("win", "draw", "loss"))]
            for name, seat in rating.against_mcts.items()
        ]
    if played:
        rows += [
            ["Games played"],
            *([f"  moving {name}", *(f"{n:,}" for n in row.values())] for name, row in played.items()),
        ]
    lines = [draw_table([f"{rating.method.capitalize()}, against random", "win", "draw", "loss", "beatable"], rows)]
    if rating.method == "sampled":
        lines.append("A figure with a 95% interval is from a sample of games, and one without is exact.")
    if rating.test_positions:
        lines += ["", draw_table(DEPTH_HEADER, depth_rows(rating.test_positions)), ""]
    if problem:
        lines.append(f"Note: {problem}.")
    return "\n".join(lines + _weaknesses(rating, rating.game, mistakes))


def _weaknesses(rating: Rating, game: Game, mistakes: int) -> list[str]:
    lines, is_exact = [], rating.method == "exact"
    if rating.optimal_moves is not None:
        lines.append(
            f"Optimal moves, over {'all' if is_exact else 'a sample of'} open positions: {rating.optimal_moves:.2%}"
        )
    shown = rating.mistakes[:mistakes]
    lines.append(
        f"{where_it_errs(rating)} in which it throws away a win or a draw: {rating.mistake_count:,}"
        + ("; some follow (--mistakes N for more)" if 0 < len(shown) < rating.mistake_count else "")
    )
    lines += [_mistake(mistake, game) for mistake in shown]
    for name, seat in rating.seats().items():
        if seat.losing_game:
            cells = [""] * game.cells
            for turn, cell in enumerate(seat.losing_game):
                cells[cell] = f"{'XO'[turn % 2]}{turn + 1}"
            side, moves = "X" if name == "first" else "O", " ".join(map(str, seat.losing_game))
            which = "A shortest game" if is_exact else "A game"
            lines.append(f"\n{which} that it loses moving {name}, as {side}: cells {moves}")
            lines.append(draw_grid(cells, game.cols))
    return lines


def _mistake(mistake: Mistake, game: Game) -> str:
    cells = [
        f"{cell}?" if cell in mistake.moves else f"{cell}!" if cell in mistake.best_moves else mark.strip(".")
        for cell, mark in enumerate(mistake.board)
    ]
    return (
        f"\n{mistake.board}, {how_often(mistake)} as {mistake.side}: it throws away the "
        f"{mistake.throws_away} with {listed(mistake.moves)} (?). Right: {listed(mistake.best_moves)} (!).\n"
        + draw_grid(cells, game.cols)
    )
