"""Tables about larger boards."""

import json
from collections.abc import Callable

import pandas as pd

from tictac.core.study import FOLDER, Study
from tictac.report.markdown import count, interval, percent, table
from workflow.tables.sources import Run, measured, one_run


def larger_boards() -> str:
    def thinker(run: Run) -> str:
        return percent(run["unseen.accuracy"])

    def wins(run: Run) -> str:
        return ", ".join(percent(run[f"qlearn.{seat}.win"], 1) for seat in ("first", "second"))

    def beatable(run: Run) -> str:
        return ", ".join("yes" if run[f"qlearn.{seat}.beatable"] else "no" for seat in ("first", "second"))

    rows: dict[str, Callable[[Run], str]] = {
        "Positions": lambda run: count(run["positions.total"]),
        "Finished": lambda run: count(run["positions.finished"]),
        "Q-learning's wins against random, moving first and second": wins,
        "It can be beaten": beatable,
        "The thinker on unseen classes": thinker,
        "The plain network": lambda run: percent(run["unseen.plain_baseline"], 1),
        "The paper's heuristic": lambda run: percent(run["unseen.heuristic_baseline"], 1),
        "The commonest label": lambda run: percent(run["unseen.commonest_baseline"], 1),
    }
    runs = {name: one_run(name) for name in ("board-3x4", "board-4x4-three", "board-4x4-four")}
    return table(["", *runs], [[title, *map(cell, runs.values())] for title, cell in rows.items()])


# For each judge, the start of its metrics in the experiment board-size.
JUDGES = {
    "CNN": "test_cnn",
    "ResNet50": "test_resnet",
    "The thinker": "test_thinker",
    "The generalist": "on_test_positions.generalist",
    "The paper's heuristic": "on_test_positions.heuristic",
    "The commonest label": "on_test_positions.commonest",
}


def runs_by_board() -> dict[str, Run]:
    runs = Study.load(FOLDER / "board-size.csv").runs.to_dict("records")
    boards = [json.loads(run["origin"])["settings"] for run in runs]
    names = [f"{each['board.rows']}×{each['board.cols']}, {each['board.in_a_row']} in a row" for each in boards]
    return dict(sorted(zip(names, runs, strict=True)))


def board_size() -> str:
    runs = runs_by_board()
    rows = [
        [
            judge,
            *(
                f"{percent(run[f'{key}.accuracy'], 1)} ({percent(run[f'{key}.balanced_accuracy'], 1)})"
                for run in runs.values()
            ),
        ]
        for judge, key in JUDGES.items()
    ]
    left_out = [
        f"{count(run['sample.unknown'])} of {count(run['sample.drawn'])}" if pd.notna(run["sample.drawn"]) else ""
        for run in runs.values()
    ]
    return table(["", *runs], [*rows, ["Positions left out as unknown", *left_out]])


def empty_boards() -> str:
    rows = [
        [row["board"], row["result"], count(row["nodes"]), f"{row['seconds']:.2f}", count(row["peak_megabytes"])]
        for row in measured("empty_boards").to_dict("records")
    ]
    return table(["Board", "Result for X", "Nodes", "Seconds", "Peak MB so far"], rows)


def threat_puzzles() -> str:
    (row,) = measured("threat_puzzles").to_dict("records")
    line = [row["puzzles"], percent(row["within_a_second"], 0), f"{1000 * row['median_seconds']:.0f} ms"]
    return table(["Puzzles", "Proved within a second", "The median takes"], [line])


def peer_rating() -> str:
    rows = [
        [row["test"], count(row["count"]), f"{percent(row['share'], 1)} ({interval(row['low'], row['high'], 1)})"]
        for row in measured("peer_rating").to_dict("records")
    ]
    return table(["Test", "Games or positions", "Share"], rows)


TABLES = (larger_boards, board_size, empty_boards, threat_puzzles, peer_rating)
