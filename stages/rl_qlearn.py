"""Train the tutorial's Q-learner, and rate it exactly as it goes."""

from pathlib import Path

import numpy as np

from stages import files, params
from stages.support.needing_a_table import run_if_a_table_fits
from tictac.agents.study_files import read_table
from tictac.agents.tables import ActionTable
from tictac.core.errors import InputError
from tictac.core.seeds import derive_seed
from tictac.examiner.rating import rate_seat
from tictac.examiner.walk import SEATS
from tictac.game.game import Game
from tictac.game.positions import Positions
from tictac.learners.qlearn import QLearner, QSettings


def starting_table(path: str | None, game: Game) -> ActionTable | None:
    if path is None:
        return None
    table = read_table(Path(path))
    if not isinstance(table, ActionTable) or table.game != game:
        raise InputError(f'qlearn.start_from = "{path}": should be a Q-table for {game}')
    return table


def checkpoints(episodes: int, positions: int) -> np.ndarray:
    points = 51 if positions < 10**6 else 3  # an exact rating of 4x4 is slow
    return np.unique(np.geomspace(min(100, episodes), episodes, points).round().astype(int))


def main() -> None:
    settings, seed = params.read("qlearn", QSettings), derive_seed(params.read("seed", int), "qlearn")
    positions = Positions.load(files.POSITIONS)
    learner = QLearner(positions, settings, seed, starting_table(settings.start_from, positions.shape))
    curve = []
    for episodes in checkpoints(settings.episodes, len(positions)):
        learner.train(episodes - learner.episodes)
        table = learner.table()
        seats = {name: rate_seat(table, seat) for name, seat in SEATS.items()}
        wins = {name: seat.win for name, seat in seats.items()}
        curve.append({"episodes": episodes, **wins, "mean": np.mean(list(wins.values()))})
        files.write_curve("qlearn", curve)
    learner.table().save(files.model_path("qlearn"))
    results = {name: seat.scalars() for name, seat in seats.items()}
    files.write_metrics("qlearn", {"qlearn": {**results, "mean_win": curve[-1]["mean"]}})


if __name__ == "__main__":
    run_if_a_table_fits("rl_qlearn", main)
