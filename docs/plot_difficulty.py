"""Draws docs/difficulty.png from the tables that the grids in experiments/ leave in data/sweeps/."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

SHIFTS = ["authors'", "paper", "±2", "±3", "±4"]


def accuracies(*grids: str) -> pd.DataFrame:
    rows = pd.concat(pd.read_csv(f"data/sweeps/{grid}.csv") for grid in grids)
    return rows[rows["metric"].str.endswith("test_accuracy")]


def main() -> None:
    default = accuracies("shift").iloc[[SHIFTS.index("paper")]]
    # For each panel: its ticks, the thinker's rows, and the ticks at which the CNN was run.
    panels = {
        "Heatmap": (SHIFTS, accuracies("shift"), "shift-cnn", [0, 4]),
        "Pixel noise": (["0", "0.2", "0.4"], pd.concat([default, accuracies("noise")]), "noise-cnn", [2]),
        "Blur, in pixels": (["0", "1", "2"], pd.concat([default, accuracies("blur")]), "blur-cnn", [2]),
        "Test glyphs": (["seen", "unseen"], pd.concat([default, accuracies("glyphs")]), "glyphs-cnn", [1]),
        "Positions": (["all", "finished"], pd.concat([default, accuracies("finished")]), None, []),
    }
    figure = Figure((11, 3.4), layout="constrained")
    axes = figure.subplots(1, len(panels), sharey=True, width_ratios=[len(panel[0]) for panel in panels.values()])
    for panel, (title, (ticks, rows, cnn_grid, cnn_ticks)) in zip(axes, panels.items(), strict=True):
        margins = rows["mean"] - rows["low"], rows["high"].clip(upper=1) - rows["mean"]
        panel.errorbar(ticks, rows["mean"], margins, fmt="o-", capsize=3, label="thinker, three seeds")
        if cnn_grid and Path(f"data/sweeps/{cnn_grid}.csv").exists():  # these are slow, so optional
            panel.plot(cnn_ticks, accuracies(cnn_grid)["mean"], "s", label="the paper's CNN, one seed")
        panel.set(title=title, xlim=(-0.5, len(ticks) - 0.5))
        panel.spines[["top", "right"]].set_visible(False)
    axes[0].set_ylabel("test accuracy")
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes[0].legend(frameon=False, loc="lower left")
    figure.savefig("docs/difficulty.png", dpi=100)


if __name__ == "__main__":
    main()
