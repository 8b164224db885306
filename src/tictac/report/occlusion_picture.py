"""The figure of what each network looks at."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tictac.game.board import LABEL_NAMES
from tictac.game.game import Game
from tictac.game.layout import PITCH
from tictac.report.figures import TILES_PER_ROW


def occlusion_maps(examples: Sequence[Mapping[str, Any]], game: Game) -> Figure:
    """A row per network, with its right answers on the left. An example is as in data/occlusion.json."""
    models = list(dict.fromkeys(example["model"] for example in examples))
    half = TILES_PER_ROW // 2
    figure = Figure((10, 1.45 * len(models)), layout="constrained")
    grid = figure.subplots(len(models), 2 * half, squeeze=False)
    for axes, model in zip(grid, models, strict=True):
        for panel in axes:
            panel.set(xticks=[], yticks=[], frame_on=False)
        axes[0].set_ylabel(model)
        its_own = [example for example in examples if example["model"] == model]
        for is_right, panels in ((True, axes[:half]), (False, axes[half:])):
            chosen = [each for each in its_own if (each["label"] == each["predicted"]) == is_right]
            for panel, example in zip(panels, chosen, strict=False):
                image, drops = np.array(example["image"]), np.reshape(example["drops"], (game.rows, game.cols))
                edges = (-0.5, PITCH * game.cols - 0.5, PITCH * game.rows - 0.5, -0.5)
                tint = panel.imshow(drops, cmap="Oranges", vmin=0, vmax=1.6, extent=edges)
                # Black whose opacity is the ink, so that the tint shows through the paper.
                panel.imshow(np.dstack([np.zeros((*image.shape, 3)), 1 - image / 255]), interpolation="nearest")
                truth = "" if is_right else f", true {LABEL_NAMES[example['label']]}"
                panel.set_xlabel(f"said {LABEL_NAMES[example['predicted']]}{truth}", fontsize=9)
    scale = figure.colorbar(
        tint, ax=grid, format=PercentFormatter(1, 0), label="fall in its answer's chance", aspect=40
    )
    scale.ax.set_ylim(0, 1)
    return figure
