"""How much each metric is known to vary with the seed, from the experiments' tracked tables."""

from typing import Any, NamedTuple

from tictac.core.study import FOLDER, SETTING, Study, setting_as_text
from tictac.report.seeds import FEWEST_SEEDS

_ONLY_MEASURE_MORE = ("generalist.larger_positions",)  # it changes no training


class Spread(NamedTuple):
    width: float  # from the lowest value to the highest
    seeds: int


def spreads_over_seeds(settings: dict[str, Any]) -> dict[str, Spread]:
    """By metric, from the runs whose overrides equal those settings. The table with the most seeds counts."""
    wanted = {SETTING + key: setting_as_text(value) for key, value in settings.items()}
    found: dict[str, Spread] = {}
    for study in map(Study.load, sorted(FOLDER.glob("*.csv"))):
        runs = study.runs
        for column in study.settings:
            if column.removeprefix(SETTING) not in _ONLY_MEASURE_MORE:
                runs = runs[runs[column] == wanted.get(column)]
        for column in study.metrics:
            values = runs.dropna(subset=column).drop_duplicates("seed")[column].astype(float)
            if len(values) >= max(FEWEST_SEEDS, found.get(column, Spread(0, 0)).seeds):
                found[column] = Spread(values.max() - values.min(), len(values))
    return found
