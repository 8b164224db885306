"""How much each metric is known to vary with the seed, from the experiments' tracked tables."""

import re
from typing import Any, NamedTuple

from tictac.core.study import FOLDER, SETTING, Study, setting_as_text
from tictac.report.seeds import FEWEST_SEEDS

_ONLY_MEASURE_MORE = ("score_test", "generalist.larger_positions")  # these change no training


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
            metric = re.sub(r"^train_(.+)\.test_accuracy$", r"test_\1.accuracy", column)  # the same figure
            if len(values) >= max(FEWEST_SEEDS, found.get(metric, Spread(0, 0)).seeds):
                found[metric] = Spread(values.max() - values.min(), len(values))
    return found
