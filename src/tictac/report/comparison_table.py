"""A comparison as a table: in words for Markdown, and in numbers for CSV and LaTeX."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import pandas as pd
from tabulate import tabulate

from tictac.core.study import SETTING
from tictac.report.comparison import UNSET, Configuration, Difference, differences
from tictac.report.markdown import table
from tictac.report.seeds import FEWEST_SEEDS, SIGNIFICANCE, estimate, is_share, is_yes_or_no

SUMMARY_COLUMNS = ["settings", "metric", "seeds", "mean", "low", "high"]
_MINUS = "\N{MINUS SIGN}"


class Comparison(NamedTuple):
    rows: Sequence[Configuration]
    metrics: Sequence[str]
    against: int | Literal["previous"] = 0
    each_seed: bool = False

    def as_numbers(self) -> pd.DataFrame:
        lines: list[dict[str, object]] = [{**row.settings, "seeds": len(row.runs)} for row in self.rows]
        for metric in self.metrics:
            for line, row, change in zip(lines, self.rows, differences(self.rows, metric, self.against), strict=True):
                cells = estimate(metric, row.values(metric))._asdict()
                cells |= {"difference": change.size, "p": change.p, "verdict": change.verdict} if change else {}
                names = ("mean", "low", "high", "remark", "difference", "p", "verdict")
                line |= {f"{metric}.{name}": cells.get(name) for name in names}
                if self.each_seed:
                    line |= {f"{metric}.seed_{seed}": value for seed, value in row.by_seed(metric).items()}
        return pd.DataFrame(lines)

    def as_words(self) -> tuple[list[str], list[list[str]]]:
        """The header, and the rows."""
        header = [*self.rows[0].settings, "Seeds"]
        lines = [[*row.settings.values(), str(len(row.runs))] for row in self.rows]
        for metric in self.metrics:
            columns = {metric: [estimate_in_words(metric, row.values(metric)) for row in self.rows]}
            if self.each_seed:
                columns["Each seed"] = [_seeds_in_words(metric, row.by_seed(metric)) for row in self.rows]
            if len(self.rows) > 1:
                columns["Difference"] = differences_in_words(self.rows, metric, self.against)
            header += columns
            lines = [[*line, *cells] for line, *cells in zip(lines, *columns.values(), strict=True)]
        return header, lines

    def caption(self) -> str:
        text = "Means over seeds, with 95% intervals (Student's, cut to what is possible; Wilson's for counts)."
        if len(self.rows) == 1:
            return text
        other = "the row above" if self.against == "previous" else f"row {self.against + 1}"
        return (
            f"{text} Differences are from {other}. They are beyond noise if p is below {SIGNIFICANCE} by Welch's test "
            "(Fisher's for counts), after Holm's correction for the number of rows."
        )

    def as_markdown(self) -> str:
        return f"{table(*self.as_words())}\n\n{self.caption()}\n"

    def as_latex(self) -> str:
        """A table per metric, with a number in each cell. One that is wider than the line is scaled down to it."""
        fit = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        tables = [f"\\noindent{fit}\n{self._tabular(metric)}}}\n" for metric in self.metrics]
        return f"% Needs \\usepackage{{booktabs,graphicx}}. {self.caption()}\n" + "\n\\medskip\n".join(tables)

    def _tabular(self, metric: str) -> str:
        values = [value for row in self.rows for value in row.values(metric)]
        as_share = is_share(metric, values) or is_yes_or_no(values)

        def number(value: float, sign: str = "") -> str:
            return UNSET if pd.isna(value) else _number(value, as_share, sign).replace("-", _MINUS)

        def p_value(p: float) -> str:
            return UNSET if pd.isna(p) else "<0.001" if p < 0.001 else f"{p:.3f}"

        settings = list(self.rows[0].settings)
        title = f"{_in_words(metric)} (%)" if as_share else _in_words(metric)
        header = [*map(_in_words, settings), "Seeds", title, "95% interval"]
        if self.each_seed:
            header.append("Each seed")
        if len(self.rows) > 1:
            header += ["Difference", "p"]
        lines = []
        for row, change in zip(self.rows, differences(self.rows, metric, self.against), strict=True):
            found = estimate(metric, row.values(metric))
            interval = UNSET if pd.isna(found.low) else f"[{number(found.low)}, {number(found.high)}]"
            line = [*row.settings.values(), str(found.seeds), number(found.mean), interval]
            if self.each_seed:
                line.append(", ".join(map(number, row.values(metric))))
            if len(self.rows) > 1:
                line += [number(change.size, "+"), p_value(change.p)] if change else ["", ""]
            lines.append(line)
        alignment = ["left"] * len(settings) + ["right"] * (len(header) - len(settings))
        text = tabulate(lines, header, "latex_booktabs", disable_numparse=True, colalign=alignment)
        text = text.replace(UNSET, "--").replace(_MINUS, "$-$").replace("|", r"\textbar{}")
        # After the \\ that ends a row, LaTeX would take a [ or a * for part of that command.
        return re.sub(r"(?m)^( *)(?=[\[*])", r"\1{}", text)


def summary(rows: Sequence[Configuration], metrics: Sequence[str]) -> pd.DataFrame:
    """A sweep's long table, with a line for each configuration and metric."""
    lines = []
    for row in rows:
        changed = row.runs.filter(like=SETTING).iloc[0].dropna()
        settings = " ".join(f"{str(key).removeprefix(SETTING)}={value}" for key, value in changed.items()) or "default"
        for metric in filter(row.values, metrics):
            found = estimate(metric, row.values(metric))
            lines.append([settings, metric, found.seeds, found.mean, found.low, found.high])
    return pd.DataFrame(lines, columns=SUMMARY_COLUMNS)


def summary_as_markdown(lines: pd.DataFrame) -> str:
    rows = []
    for settings, metric, seeds, mean, low, high in lines.itertuples(index=False):
        remark = "too few seeds" if seeds < FEWEST_SEEDS else "same in every seed"
        rows.append([settings, metric, seeds, f"{mean:.5g}", remark if pd.isna(low) else f"{low:.5g} to {high:.5g}"])
    return table(["Settings", "Metric", "Seeds", "Mean", "95% interval"], rows)


def _in_words(name: str) -> str:
    words = re.sub(r"[._]", " ", name.removeprefix("train_"))
    return words[:1].upper() + words[1:]


def _number(value: float, as_share: bool, sign: str = "") -> str:
    if as_share:
        return f"{100 * value:{sign}.2f}"
    return f"{value:{sign},.0f}" if abs(value) >= 1000 else f"{value:{sign}.4g}"


def estimate_in_words(metric: str, values: Sequence[float]) -> str:
    found, as_share = estimate(metric, values), is_share(metric, values)
    if not values:
        return UNSET
    if is_yes_or_no(values):
        spread = f"{100 * found.low:.0f} to {100 * found.high:.0f}%"
        return f"{sum(values)} of {len(values)} ({found.remark or spread})"
    spread = f"{_number(found.low, as_share)} to {_number(found.high, as_share)}"
    return f"{_number(found.mean, as_share)}{'%' if as_share else ''} ({found.remark or spread})"


def differences_in_words(rows: Sequence[Configuration], metric: str, against: int | Literal["previous"]) -> list[str]:
    values = [value for row in rows for value in row.values(metric)]
    in_points = is_share(metric, values) or is_yes_or_no(values)

    def in_words(change: Difference) -> str:
        p = "" if pd.isna(change.p) else " (p < 0.001)" if change.p < 0.001 else f" (p = {change.p:.2g})"
        return f"{_number(change.size, in_points, '+')}{' points' if in_points else ''}: {change.verdict}{p}"

    return [in_words(change) if change else "" for change in differences(rows, metric, against)]


def _seeds_in_words(metric: str, by_seed: dict[str, float]) -> str:
    values = list(by_seed.values())
    if is_yes_or_no(values):
        return ", ".join(f"{seed}: {'yes' if value else 'no'}" for seed, value in by_seed.items())
    return ", ".join(f"{seed}: {_number(value, is_share(metric, values))}" for seed, value in by_seed.items())
