"""Draws docs/difficulty.png from the tables that the grids in experiments/ leave in data/sweeps/."""

import os
import sys
from pathlib import Path

os.environ["MPLBACKEND"] = "agg"  # a notebook passes on its own, which this environment may lack

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

SHIFTS = ["authors'", "paper", "±2", "±3", "±4"]
# Each of these panels starts from the default images.
HARDER = {
    "noise": ("Pixel noise", ["0", "0.2", "0.4"]),
    "blur": ("Blur, in pixels", ["0", "1", "2"]),
    "glyphs": ("Test glyphs", ["seen", "unseen"]),
    "finished": ("Positions", ["all", "finished"]),
}


def accuracies(grid: str) -> pd.DataFrame:
    path = Path(f"data/sweeps/{grid}.csv")
    if not path.exists():
        sys.exit(f"error: {path} is missing; run make experiment NAME={grid}")
    rows = pd.read_csv(path)
    return rows[rows["metric"].str.endswith("test_accuracy")]


def panels() -> list[tuple[str, list[str], pd.DataFrame, dict[str, float]]]:
    """For each: its title, its ticks, the thinker's row at every tick, and the CNN's accuracy at some."""
    shift, (narrowest, default_cnn, widest) = accuracies("shift"), accuracies("shift-cnn")["mean"]
    default = shift.iloc[[SHIFTS.index("paper")]]
    found = [("Heatmap", SHIFTS, shift, {SHIFTS[0]: narrowest, "paper": default_cnn, SHIFTS[-1]: widest})]
    for grid, (title, ticks) in HARDER.items():
        cnn = {ticks[0]: default_cnn, ticks[-1]: accuracies(f"{grid}-cnn")["mean"].item()}
        found.append((title, ticks, pd.concat([default, accuracies(grid)]), cnn))
    return found


def main() -> None:
    contents = panels()
    figure = Figure((11, 3.4), layout="constrained")
    axes = figure.subplots(1, len(contents), sharey=True, width_ratios=[len(ticks) for _, ticks, *_ in contents])
    for panel, (title, ticks, rows, cnn) in zip(axes, contents, strict=True):
        margins = rows["mean"] - rows["low"], rows["high"].clip(upper=1) - rows["mean"]
        panel.errorbar(ticks, rows["mean"], margins, fmt="o-", capsize=3, label="thinker, three seeds")
        panel.plot(list(cnn), list(cnn.values()), "s", label="the paper's CNN, one seed")
        panel.set(title=title, xlim=(-0.5, len(ticks) - 0.5))
        panel.spines[["top", "right"]].set_visible(False)
    axes[0].set_ylabel("test accuracy")
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes[0].legend(frameon=False, loc="lower left")
    figure.savefig("docs/difficulty.png", dpi=100)


if __name__ == "__main__":
    main()
