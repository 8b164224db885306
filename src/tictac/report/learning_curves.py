"""The learning curves of several configurations, each averaged over its seeds."""

import textwrap
from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tictac.core.errors import InputError
from tictac.report.comparison import UNSET, Configuration

_NOT_FIGURES = ["run", "curve", "x_name", "x", "seed"]
_WIN_RATES = {"first": "win rate moving first", "second": "win rate moving second", "mean": "win rate over both seats"}


def labels_of(rows: Sequence[Configuration]) -> list[str]:
    """Every setting if there are few; otherwise those that differ from the first row."""
    labels = []
    for row in rows:
        shown = {key: value for key, value in row.settings.items() if value != UNSET}
        if len(row.settings) > 2 and row is not rows[0]:
            shown = {key: value for key, value in shown.items() if value != rows[0].settings[key]} or shown
        labels.append(", ".join(f"{key}={value}" for key, value in shown.items()) or "default")
    return labels


def over_seeds(curves: pd.DataFrame, figure: str) -> pd.DataFrame:
    """Mean, min and max at each x that all seeds reached. Beyond it the mean would jump as seeds stop early."""
    return curves.pivot(index="x", columns="seed", values=figure).dropna().agg(["mean", "min", "max"], axis=1)


def draw_curves(rows: Sequence[Configuration], figure: str | None = None, labels: Sequence[str] = ()) -> Figure:
    """A panel per learner. `figure` is a column of the curves; by default each learner's last."""
    everything = pd.concat([row.curves for row in rows])
    if not len(everything):
        raise InputError("these runs have no learning curves")
    figures = {
        name: list(curves.drop(columns=_NOT_FIGURES).dropna(axis=1, how="all"))
        for name, curves in everything.groupby("curve", sort=False)
    }
    panels = {name: figure or found[-1] for name, found in figures.items() if not figure or figure in found}
    if not panels:
        raise InputError(f"--curve {figure}: these runs have {', '.join(everything.drop(columns=_NOT_FIGURES))}")

    labels = [textwrap.fill(label, 100) for label in labels or labels_of(rows)]
    legend_height = 0.2 * sum(label.count("\n") + 1 for label in labels)
    drawing = Figure((max(8, 4 * len(panels)), 4 + legend_height), layout="constrained")
    lines = {}
    for axes, (name, column) in zip(drawing.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True):
        for index, row in enumerate(rows):
            its_own = row.curves[row.curves["curve"] == name] if column in row.curves else pd.DataFrame()
            curve = over_seeds(its_own, column) if len(its_own) else its_own
            if len(curve):
                # Ten colours, and then each again in another style.
                style = {"color": f"C{index % 10}", "linestyle": ("-", "--", ":", "-.")[index // 10 % 4]}
                (lines[index],) = axes.plot(curve.index, curve["mean"], marker="." if len(curve) < 20 else "", **style)
                axes.fill_between(
                    curve.index, curve["min"], curve["max"], color=style["color"], alpha=0.12, linewidth=0
                )
        _fit_axes(axes, everything[everything["curve"] == name], column)
        axes.set_title(str(name), parse_math=False)
    title = "Mean of the seeds; shaded from the lowest to the highest"
    named = [labels[index] for index in lines]
    legend = drawing.legend(lines.values(), named, loc="outside lower center", frameon=False, fontsize=9, title=title)
    for text in legend.get_texts():
        text.set_parse_math(False)  # a user's setting may hold a $
    return drawing


def _fit_axes(axes: Axes, curves: pd.DataFrame, column: str) -> None:
    """Logarithmic where the points are spaced so, and for losses that fall by orders of magnitude."""
    steps, values = curves["x"].drop_duplicates(), curves[column].dropna()
    if steps.min() > 0 and steps.median() < steps.max() / 10:
        axes.set_xscale("log")
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if column.endswith("loss") and 0 < values.min() < values.max() / 10:
        axes.set_yscale("log")
    elif column.endswith("accuracy") or column in _WIN_RATES:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel=curves["x_name"].iloc[0], ylabel=_WIN_RATES.get(column, column.replace("_", " ")))
    axes.spines[["top", "right"]].set_visible(False)
