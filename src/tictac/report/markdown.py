"""Numbers and tables as Markdown."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

from tictac.core.console import printable


def percent(share: float, digits: int = 2) -> str:
    return "–" if pd.isna(share) else f"{100 * share:.{digits}f}%"


def interval(low: float, high: float, digits: int = 2) -> str:
    return "–" if pd.isna(low) else f"{100 * low:.{digits}f} to {100 * high:.{digits}f}"


def count(number: float) -> str:
    return "–" if pd.isna(number) else f"{number:,.0f}"


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(_as_text, line)) + " |" for line in lines)


def figure(name: str, caption: str) -> str:
    return f"![{caption}](figures/{name}.png)"


def _as_text(cell: object) -> str:
    """Names come from users' settings, and must not turn into markup."""
    # An underscore between two letters or digits, as in mean_win, is no markup.
    markup = r"[\\|<>*`$~\[\]]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(markup, r"\\\g<0>", printable(" ".join(str(cell).split())))
