"""The tutorial's two suggestions, tested at equal processor time: python -m benchmarks.equal_time opponents|boards

A learning rate's schedule needs the length of a training beforehand. So a short run measures each learner's pace, and
every row has the seconds that its training really took. A second argument scales all the times.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import torch

from benchmarks.hashed_qlearn import train_hashed
from benchmarks.record import Row, record
from tictac.agents.player import Player, RandomPlayer
from tictac.examiner.rating import rate_player
from tictac.examiner.strength import against_every_defence, points_against, share_kept, strength
from tictac.game.board import X
from tictac.game.game import CLASSIC, Game
from tictac.game.notation import parse_size
from tictac.game.positions import enumerate_positions
from tictac.learners.alphazero import AlphaZeroSettings, train_alphazero
from tictac.learners.dqn import DqnSettings, train_dqn
from tictac.learners.qlearn import QLearner, QSettings
from tictac.project.params_file import parse

SEEDS, OPPONENTS, BOARDS = 3, ("random", "latest", "pool"), ("3x3x3", "4x4x4", "5x5x4", "6x6x4")
CPU, USUAL = torch.device("cpu"), parse(Path("params.yaml"))

Learner = Callable[[int, int], Player]  # from a length in cycles or the like, and a seed


def alphazero(game: Game, opponent: str, length: int, seed: int) -> Player:
    epochs = min(10, length)  # a version joins the pool after each
    changes = {"boards": [game], "opponent": opponent, "epochs": epochs, "cycles": round(length / epochs)}
    return train_alphazero(AlphaZeroSettings(**USUAL["alphazero"] | changes), device=CPU, seed=seed)


def dqn(game: Game, length: int, seed: int) -> Player:
    return train_dqn(game, DqnSettings(**USUAL["dqn"] | {"epochs": 1, "cycles": length}), device=CPU, seed=seed)


def hashed_table(game: Game, length: int, seed: int) -> Player:
    return train_hashed(game, QSettings(**USUAL["qlearn"] | {"episodes": 10_000 * length}), seed)


def table(opponent: str, length: int, seed: int) -> Player:
    settings = QSettings(**USUAL["qlearn"] | {"opponent": opponent, "episodes": 10_000 * length})
    learner = QLearner(enumerate_positions(CLASSIC), settings, seed)
    learner.train(settings.episodes)
    return learner.table()


def trained_for(seconds: float, learner: Learner) -> Iterator[tuple[Row, Player]]:
    def timed(length: int, seed: int) -> tuple[float, Player]:
        start, player = time.process_time(), learner(length, seed)
        return time.process_time() - start, player

    length = 1
    learner(length, SEEDS)  # numba compiles now
    while (taken := timed(length := 2 * length, SEEDS)[0]) < seconds / 12:
        pass
    for seed in range(SEEDS):
        length = max(1, round(length * seconds / taken))
        taken, player = timed(length, seed)
        yield {"seed": seed, "length": length, "seconds": taken}, player


def opponents(scale: float) -> Iterator[Row]:
    for opponent in OPPONENTS:
        for run, player in trained_for(scale, partial(table, opponent)):
            seats = rate_player(player).seats().values()
            wins, ways = sum(seat.win for seat in seats) / 2, sum(seat.ways_to_beat or 0 for seat in seats)
            yield {"learner": "qlearn", "opponent": opponent, **run, "wins_against_random": wins, "ways_to_beat": ways}
        for run, player in trained_for(30 * scale, partial(alphazero, parse_size("6x6x4"), opponent)):
            walked = against_every_defence(player, X, round(10**6 * scale))
            yield {"learner": "alphazero", "opponent": opponent, **run, **strength(player, 50), **walked}


def boards(scale: float) -> Iterator[Row]:
    for game in map(parse_size, BOARDS):
        learners: dict[str, Learner] = {
            "table": partial(hashed_table, game),
            "dqn": partial(dqn, game),
            "alphazero": partial(alphazero, game, "latest"),
        }
        for name, learner in learners.items():
            for run, player in trained_for(12 * scale, learner):
                points = points_against(player, RandomPlayer(game), 1000)
                yield {
                    "board": str(game),
                    "learner": name,
                    **run,
                    "points_against_random": points,
                    "kept": share_kept(player),
                }


def main(question: str, scale: str = "1") -> None:
    rows = list({"opponents": opponents, "boards": boards}[question](float(scale)))
    columns = dict.fromkeys(key for row in rows for key in row)
    record(f"equal_time-{question}", [{**columns, **row} for row in rows])


if __name__ == "__main__":
    main(*sys.argv[1:])
