"""The grids of harder images, as the rows that their table and their plot share."""

from typing import NamedTuple

from tictac.core.study import SETTING
from tictac.report.comparison import Configuration
from tictac.report.markdown import table
from workflow.tables.sources import over_seeds, study

THINKER, CNN = "test_thinker.accuracy", "test_cnn.accuracy"

# For each grid, in its order: a level's tick on the plot, and its words in the table.
_LEVELS = {
    "shift": {
        "authors'": "The narrow heatmap of the authors' code",
        "paper": "The paper's heatmap: the default images",
        "±2": "Any shift up to 2 pixels",
        "±3": "Up to 3",
        "±4": "Up to 4, the widest allowed",
    },
    "noise": {"0.2": "Noise of 0.2 of the grey range", "0.4": "0.4"},
    "blur": {"1": "Blur of 1 pixel", "2": "2 pixels"},
    "glyphs": {"unseen": "Three X's and three O's never seen in training"},
    "finished": {"finished": "Finished games only"},
}


class Level(NamedTuple):
    tick: str
    words: str
    thinker: Configuration
    cnn: Configuration | None  # it is slow, and so is run at some levels only


def levels(grid: str) -> list[Level]:
    def images(runs: Configuration) -> frozenset[tuple[object, object]]:
        return frozenset(runs.runs.filter(like=SETTING).iloc[0].items())

    cnn = {images(runs): runs for runs in study(f"{grid}-cnn")}
    return [
        Level(tick, words, thinker, cnn.get(images(thinker)))
        for (tick, words), thinker in zip(_LEVELS[grid].items(), study(grid), strict=True)
    ]


def difficulty() -> str:
    rows = [
        [grid, level.words, over_seeds(level.thinker, THINKER), over_seeds(level.cnn, CNN) if level.cnn else ""]
        for grid in _LEVELS
        for level in levels(grid)
    ]
    return table(["Name", "Images", "The thinker", "The paper's CNN"], rows)


TABLES = (difficulty,)
