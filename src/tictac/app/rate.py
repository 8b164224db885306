"""Rating an agent at the command line."""

import json
import os
from pathlib import Path
from typing import TextIO

import numpy as np

from tictac.agents.games import play_games
from tictac.agents.rating import SEATS, Policy, Rating, rate_policy
from tictac.app.grid import draw_grid
from tictac.core.errors import InputError
from tictac.game.board import TIE, O, Shape, X
from tictac.game.solver import solved
from tictac.players.loading import load_player

Counts = dict[str, dict[str, int]]


def rate_agent(agent: str, *, as_json: bool, games: int | None, log: Path | None, seed: int | None) -> None:
    if log and not games:
        raise InputError("--log-losses needs --games")
    player = load_player(agent)
    positions, labels = solved(player.shape)
    policy = Policy.of(player, positions)
    rating, played = rate_policy(policy, labels), None
    if games:
        with _open_log(log) as file:
            played = _play(policy, games, np.random.default_rng(seed), file)
    print(_as_json(rating, played) if as_json else _as_text(rating, played, player.shape))


def _open_log(path: Path | None) -> TextIO:
    try:
        return path.open("x") if path else Path(os.devnull).open("w")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _play(policy: Policy, games: int, rng: np.random.Generator, log: TextIO) -> Counts:
    """Half of the games from each seat."""
    log.write("seat,cells\n")
    counts = {}
    for (name, seat), share in zip(SEATS.items(), (games - games // 2, games // 2), strict=True):
        tally, opponent = np.zeros(3, int), X + O - seat
        for results, cells in play_games(policy, seat, share, rng):
            tally += np.bincount(results, minlength=3)
            log.writelines(f"{name},{' '.join(map(str, game[game >= 0]))}\n" for game in cells[results == opponent])
        counts[name] = {"win": int(tally[seat]), "draw": int(tally[TIE]), "loss": int(tally[opponent])}
    return counts


def _as_json(rating: Rating, played: Counts | None) -> str:
    seats = {name: {**seat.scalars(), "losing_game": seat.losing_game} for name, seat in rating.seats().items()}
    return json.dumps(rating.scalars() | seats | ({"played": played} if played else {}))


def _as_text(rating: Rating, played: Counts | None, shape: Shape) -> str:
    lines = [f"{'Exact, against random':22}{'win':>10}{'draw':>10}{'loss':>10}  beatable"]
    for name, seat in rating.seats().items():
        chances = f"{seat.win:10.4%}{seat.draw:10.4%}{seat.loss:10.4%}"
        lines.append(f"  moving {name:13}{chances}  {'yes' if seat.beatable else 'no'}")
    if played:
        lines.append("Games played")
        lines += [f"  moving {name:13}" + "".join(f"{n:10,}" for n in row.values()) for name, row in played.items()]
    lines.append(f"Optimal moves, over all open positions: {rating.optimal_moves:.2%}")
    for name, seat in rating.seats().items():
        if seat.losing_game:
            cells = [""] * shape.cells
            for turn, cell in enumerate(seat.losing_game):
                cells[cell] = f"{'XO'[turn % 2]}{turn + 1}"
            side, moves = "X" if name == "first" else "O", " ".join(map(str, seat.losing_game))
            lines.append(f"\nA shortest game that it loses moving {name}, as {side}: cells {moves}")
            lines.append(draw_grid(cells, shape.cols))
    return "\n".join(lines)
