"""Rate every player exactly, beside the limits of the game."""

import json
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from stages import files
from stages.support.needing_a_table import run_if_a_table_fits
from tictac.agents.dqn import DqnPlayer
from tictac.agents.generalist import GeneralistPlayer
from tictac.agents.perfect import MinimaxPlayer, PerfectPlayer
from tictac.agents.player import Player, RandomPlayer
from tictac.agents.tables import load_table
from tictac.agents.vision import VisionPlayer
from tictac.core.errors import InputError
from tictac.examiner.limits import most_wins
from tictac.examiner.rating import rate_player
from tictac.game.positions import Positions
from tictac.generalist.model import load_generalist

MOST_POSITIONS_TO_DRAW = 10**6


def players(positions: Positions) -> Iterator[tuple[str, Player]]:
    yield "random", RandomPlayer(positions.shape)
    yield "minimax", MinimaxPlayer(positions.shape)
    yield "perfect", PerfectPlayer(positions.shape)
    yield "qlearn", load_table(files.model_path("qlearn"))
    for path in sorted((files.MODELS / "td_after").glob("*.safetensors"), key=lambda path: int(path.stem)):
        yield f"td after {int(path.stem):,} games", load_table(path)
    for name in ("selfplay", "unbeatable"):
        yield name, load_table(files.model_path(name))
    yield "dqn", DqnPlayer.load(files.model_path("dqn"))
    rated = [Path(name) for name in json.loads(files.RATED_LEARNERS.read_text("utf-8"))]
    for path in sorted(set(files.LEARNERS.glob("*.safetensors")) - set(rated)):
        print(f"{path} is not rated, since no stage of dvc.yaml makes it")
    for path in rated:
        table = load_table(path)
        if table.game != positions.shape:
            raise InputError(f"{path}: plays {table.game}, not {positions.shape}; train it for that board")
        yield f"own: {path.stem}", table
    if len(positions) <= MOST_POSITIONS_TO_DRAW:
        yield "vision", VisionPlayer.load(files.model_path("vision"))
        yield "generalist", GeneralistPlayer(positions.shape, load_generalist(files.model_path("generalist")))
    else:
        print(f"vision and generalist are not rated: {positions.shape} has too many positions")


def main() -> None:
    positions = Positions.load(files.POSITIONS)
    ratings = {name: rate_player(player) for name, player in players(positions)}
    for name, safe in (("limit: most wins", False), ("limit: most wins by safe moves", True)):
        ratings[name] = rate_player(most_wins(positions.shape, safe))
    rows = [{"player": name, **rating.scalars()} for name, rating in ratings.items()]
    files.write_table(files.METRICS / "players.csv", pd.json_normalize(rows, sep="_"))
    games = [
        {"player": name, "seat": seat, "cells": " ".join(map(str, result.losing_game or ()))}
        for name, rating in ratings.items()
        for seat, result in rating.seats().items()
    ]
    files.write_table(files.DATA / "losing_games.csv", pd.DataFrame(games))


if __name__ == "__main__":
    run_if_a_table_fits("rate_players", main)
