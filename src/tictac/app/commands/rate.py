"""Rating one agent at the command line."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from tictac.agents.loading import load_player
from tictac.agents.player import Player, RandomPlayer
from tictac.agents.user_code.answers import AgentError
from tictac.agents.user_code.function import PicksAtRandomError
from tictac.agents.user_code.submission import TIMEOUT
from tictac.app.drawing import draw_grid, listed
from tictac.core.console import printable
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.whole_files import replacing
from tictac.examiner.entrants import Entrant, examined
from tictac.examiner.mistakes import Mistake
from tictac.examiner.rating import Rating
from tictac.examiner.sampled_games import play_games
from tictac.examiner.walk import SEATS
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
    timeout: float = TIMEOUT,
    mistakes: int = 3,
) -> None:
    if log and not games:
        raise InputError("--log-losses needs --games")
    if log and exists(log):
        raise InputError(f"{log}: File exists")
    try:
        player, played = load_player(agent, game, timeout), None
        try:
            entrant = examined(agent, player)
        except PicksAtRandomError as error:
            if not games:
                raise AgentError(f"{error}. Or sample it as it is, with --games") from None
            entrant = Entrant(agent, problem=str(error))
        if games:
            with _open_log(log) as file:
                played = _play(entrant.player or player, games, np.random.default_rng(seed), file)
    except AgentError as error:
        raise InputError(printable(f"{agent}: {error}")) from None
    if as_json:
        print(json.dumps(as_fields(entrant, mistakes) | ({"played": played} if played else {})))
    else:
        print(_as_text(entrant, played, player.game, mistakes))


def as_fields(entrant: Entrant, mistakes: int) -> dict[str, Any]:
    """What --json prints."""
    if not (rating := entrant.rating):
        return {"problem": entrant.problem}
    return {
        **{name: asdict(seat) for name, seat in rating.seats().items()},
        "optimal_moves": rating.optimal_moves,
        "mistake_count": rating.mistake_count,
        "mistakes": [asdict(mistake) for mistake in rating.mistakes[:mistakes]],
        "problem": entrant.problem,
    }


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
        x, o = (player, RandomPlayer(player.game))[:: 1 if seat == X else -1]
        for start in range(0, share, _GAMES_AT_ONCE):
            results, cells = play_games(x, o, min(_GAMES_AT_ONCE, share - start), rng)
            tally += np.bincount(results, minlength=3)
            log.writelines(f"{name},{' '.join(map(str, lost[lost >= 0]))}\n" for lost in cells[results == opponent])
        counts[name] = {"win": int(tally[seat]), "draw": int(tally[TIE]), "loss": int(tally[opponent])}
    return counts


def _as_text(entrant: Entrant, played: Counts | None, game: Game, mistakes: int) -> str:
    title = "Exact, against random" if entrant.rating else "Against random"
    lines = [f"{title:22}{'win':>10}{'draw':>10}{'loss':>10}" + "  beatable" * bool(entrant.rating)]
    for name, seat in entrant.rating.seats().items() if entrant.rating else ():
        chances = f"{seat.win:10.4%}{seat.draw:10.4%}{seat.loss:10.4%}"
        ways = f"yes, in {seat.ways_to_beat:,} {'way' if seat.ways_to_beat == 1 else 'ways'}"
        lines.append(f"  moving {name:13}{chances}  {ways if seat.beatable else 'no'}")
    if played:
        lines.append("Games played")
        lines += [f"  moving {name:13}" + "".join(f"{n:10,}" for n in row.values()) for name, row in played.items()]
    if entrant.problem:
        lines.append(f"{'Note' if entrant.rating else 'Not rated exactly'}: {entrant.problem}.")
    return "\n".join(lines + (_weaknesses(entrant.rating, game, mistakes) if entrant.rating else []))


def _weaknesses(rating: Rating, game: Game, mistakes: int) -> list[str]:
    lines = []
    if rating.optimal_moves is not None:
        lines.append(f"Optimal moves, over all open positions: {rating.optimal_moves:.2%}")
    shown = rating.mistakes[:mistakes]
    lines.append(
        f"Positions of its own games in which it throws away a win or a draw: {rating.mistake_count:,}"
        + ("; the commonest follow (--mistakes N for more)" if 0 < len(shown) < rating.mistake_count else "")
    )
    lines += [_mistake(mistake, game) for mistake in shown]
    for name, seat in rating.seats().items():
        if seat.losing_game:
            cells = [""] * game.cells
            for turn, cell in enumerate(seat.losing_game):
                cells[cell] = f"{'XO'[turn % 2]}{turn + 1}"
            side, moves = "X" if name == "first" else "O", " ".join(map(str, seat.losing_game))
            lines.append(f"\nA shortest game that it loses moving {name}, as {side}: cells {moves}")
            lines.append(draw_grid(cells, game.cols))
    return lines


def _mistake(mistake: Mistake, game: Game) -> str:
    cells = [
        f"{cell}?" if cell in mistake.moves else f"{cell}!" if cell in mistake.best_moves else mark.strip(".")
        for cell, mark in enumerate(mistake.board)
    ]
    return (
        f"\n{mistake.board}, in {100 * mistake.frequency:.3g}% of its games as {mistake.side}: it throws away the "
        f"{mistake.throws_away} with {listed(mistake.moves)} (?). Right: {listed(mistake.best_moves)} (!).\n"
        + draw_grid(cells, game.cols)
    )
