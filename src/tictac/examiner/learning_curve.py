"""A learner's exact strength as it trains, beside that of the shipped learners."""

from typing import TYPE_CHECKING

import numpy as np

from tictac.core.paths import SHIPPED
from tictac.core.tensor_file import read_arrays
from tictac.examiner.rating import Rating
from tictac.game.game import CLASSIC

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_learning_curve(points: list[tuple[int, Rating]], name: str) -> "Figure":
    from matplotlib import pyplot  # so that a notebook shows it
    from matplotlib.ticker import PercentFormatter

    figure, (wins, weakness) = pyplot.subplots(1, 2, figsize=(10, 3.6), layout="constrained")
    if all(rating.game == CLASSIC for _, rating in points):
        for learner, (games, rates) in read_arrays(SHIPPED / "curves.safetensors", "curves")[0].items():
            wins.plot(games, rates, "--", alpha=0.6, label=f"the shipped {learner}")
    games = [games for games, _ in points]
    wins.plot(games, [(rating.first.win + rating.second.win) / 2 for _, rating in points], "k.-", label=name)
    wins.set(xscale="log", xlabel="games of training", ylabel="wins against random, both seats")
    wins.yaxis.set_major_formatter(PercentFormatter(1, 0))
    wins.legend(frameon=False)
    ways = [[seat.ways_to_beat for seat in rating.seats().values()] for _, rating in points]
    totals = np.array(ways, float).reshape(-1, 2).sum(axis=1)  # NaN where they were not counted
    weakness.plot(games, totals, "k.-")
    weakness.set(xscale="log", yscale="symlog", xlabel="games of training", ylabel="ways to beat it")
    weakness.set_ylim(-0.2, 2 * np.nanmax([1, *totals]))
    pyplot.close(figure)  # or the notebook would show it twice
    return figure
