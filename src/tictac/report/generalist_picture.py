"""One picture of the generalist's test: the games that it learns from, and the one that it is asked about."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tictac.game.game import Game

GAMES_SHOWN = 4


def the_test(games: Sequence[Game], board: Game, image: np.ndarray) -> Figure:
    figure = Figure((11, 2.5), layout="constrained")
    halves = figure.add_gridspec(1, 2, width_ratios=[GAMES_SHOWN, 2.3], wspace=0.04)
    learns, is_asked = (figure.add_subfigure(halves[index], facecolor="0.95") for index in range(2))
    learns.suptitle(f"It learns who wins in {len(games):,} games with random winning lines")
    for panel, game in zip(learns.subplots(1, GAMES_SHOWN), games, strict=False):
        _draw_game(panel, game, columns=int(np.ceil(np.sqrt(game.cells))))
    is_asked.suptitle("Then it judges one that it never saw")
    rules, picture = is_asked.subplots(1, 2)
    _draw_game(rules, board, columns=board.cols)
    picture.imshow(image, cmap="gray", vmin=0, vmax=255, interpolation="nearest")
    rules.set_xlabel("from its lines")
    picture.set_xlabel("and a picture")
    for panel in figure.axes:
        panel.set(xticks=[], yticks=[], frame_on=False)
    return figure


def _draw_game(panel: Axes, game: Game, columns: int) -> None:
    """A dot per cell, and a curve through the cells of each line."""
    rows, cols = np.divmod(np.arange(game.cells), columns)
    dots = np.column_stack([cols, -rows])  # (cells, 2)
    for line in game.lines:
        stops = np.arange(len(line))
        curve = np.polynomial.polynomial.polyfit(stops, dots[list(line)], len(line) - 1)
        panel.plot(*np.polynomial.polynomial.polyval(np.linspace(0, stops[-1], 40), curve), linewidth=2.5, alpha=0.75)
    panel.plot(*dots.T, "o", markersize=11, color="0.2", markerfacecolor="white")
    panel.set_aspect(1)
    panel.margins(0.1)
