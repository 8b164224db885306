"""Passages about the photo reader."""

from tictac.report.markdown import count, table
from workflow.passages.sources import read_json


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


PASSAGES = (photo_calibration,)
