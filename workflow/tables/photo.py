"""Tables about the photo reader."""

from pathlib import Path

import pandas as pd

from tictac.core.csv_tables import read_csv
from tictac.report.markdown import count, percent, table
from workflow.tables.sources import one_run, read_json
from workflow.tables.vision import NETWORKS


def photo_calibration() -> str:
    scores = read_json("release/reader.json")["reader"]
    groups = {
        "Scenes with a board": scores["boards"],
        "Scenes without one": scores["no_board"],
        **{f"Answers at a confidence of {band}": tally for band, tally in scores["by_confidence"].items()},
        "Answers called sure": scores["sure"],
    }
    rows = [
        [name, count(tally["answers"]), f"{tally['expected_right']:.1f}", count(tally["right"])]
        for name, tally in groups.items()
    ]
    return table(["", "How many", "Expected right, by their confidence", "Right"], rows)


def _real_pictures() -> pd.DataFrame:
    pictures = read_csv(Path("metrics/real_pictures.csv"))
    return pictures.assign(right=pictures["read"] == pictures["label"], board=pictures["label"] != "none")


def _tally(pictures: pd.DataFrame) -> str:
    return f"{pictures['right'].sum()} of {len(pictures)}"


def real_pictures() -> str:
    def row(name: str, words: str) -> list[str]:
        pictures = _real_pictures()[lambda every: every["set"] == name]
        by_sureness = pictures.query("sure"), pictures.query("not sure")
        return [
            f"{len(pictures)} {words}",
            _tally(pictures.query("board")),
            _tally(pictures.query("not board")),
            *(f"{_tally(answers)} ({answers['confidence'].sum():.1f} expected)" for answers in by_sureness),
        ]

    sets = {"ordinary": "ordinary ones", "hard": "hard ones: terminals, pieces, apps and look-alikes"}
    header = ["Real pictures", "Boards wholly right", "Others refused", "Sure, and right", "Unsure, and right"]
    return table(header, [row(*each) for each in sets.items()])


def networks_on_photos() -> str:
    run = one_run("photos")
    stages = {name: stage for name, (stage, _) in NETWORKS.items()} | {"The thinker": "thinker"}
    rows = [
        [name, *(percent(run[f"test_{stage}.{metric}"], 1) for metric in ("accuracy", "balanced_accuracy"))]
        for name, stage in stages.items()
    ]
    return table(["Network", "Accuracy on real pictures", "Balanced"], rows)


TABLES = (photo_calibration, real_pictures, networks_on_photos)
