"""A metric against a setting, with its interval over the seeds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from tictac.core.errors import InputError
from tictac.report.comparison import UNSET, Configuration
from tictac.report.seeds import estimate, is_share, is_yes_or_no

_MOST_PANELS = 4


def draw_against(rows: Sequence[Configuration], metrics: Sequence[str], wanted: str) -> Figure:
    """A panel per metric, and a line for each combination of the other settings."""
    fitting = [key for key in rows[0].settings if f".{key}".endswith(f".{wanted}")]
    if len(fitting) != 1:
        raise InputError(f"--versus {wanted}: these runs differ in {', '.join(rows[0].settings) or 'no setting'}")
    if len(metrics) > _MOST_PANELS:
        raise InputError(f"--versus draws up to {_MOST_PANELS} metrics; choose among {', '.join(metrics)} with -m")
    (setting,) = fitting
    lines: dict[str, list[Configuration]] = {}
    for row in rows:
        others = [f"{key}={value}" for key, value in row.settings.items() if key != setting and value != UNSET]
        lines.setdefault(", ".join(others), []).append(row)

    drawing = Figure((max(7, 4 * len(metrics)), 4 + 0.2 * len(lines)), layout="constrained")
    for axes, metric in zip(drawing.subplots(1, len(metrics), squeeze=False)[0], metrics, strict=True):
        places = _lay_out_axis(axes, list(dict.fromkeys(row.settings[setting] for row in rows)))
        drawn = []
        for line in lines.values():
            line = sorted(line, key=lambda row: places[row.settings[setting]])
            found = pd.DataFrame([estimate(metric, row.values(metric)) for row in line])
            margins = np.nan_to_num([found["mean"] - found["low"], found["high"] - found["mean"]]).clip(0)
            xs = [places[row.settings[setting]] for row in line]
            drawn.append(axes.errorbar(xs, found["mean"], margins, fmt="o-", capsize=3))
        values = [value for row in rows for value in row.values(metric)]
        if is_share(metric, values) or is_yes_or_no(values):
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.set_xlabel(setting, parse_math=False)
        axes.set_ylabel(metric, parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
    title = "Mean of the seeds, with its 95% interval where there is one"
    named = list(lines) if any(lines) else []
    legend = drawing.legend(drawn[: len(named)], named, loc="outside lower center", frameon=False, title=title)
    for text in legend.get_texts():
        text.set_parse_math(False)  # a user's setting may hold a $
    return drawing


def _lay_out_axis(axes: Axes, values: list[str]) -> dict[str, float]:
    """The place of each value: numbers on a scale, logarithmic if they span a factor of ten, and words in order."""
    numbers = pd.to_numeric(pd.Series(values), errors="coerce")
    places = numbers.tolist() if numbers.notna().all() else list(range(len(values)))
    if numbers.notna().all() and 0 < 10 * numbers.min() <= numbers.max():
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xticks(places, values, parse_math=False)
    return dict(zip(values, places, strict=True))
