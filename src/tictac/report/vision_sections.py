"""The report's words and tables on judging from pixels."""

from typing import Any

import pandas as pd

from tictac.report.markdown import count, figure, interval, percent, table


def data_section(board: str, method: str, metrics: dict[str, Any]) -> list[str]:
    positions, labels, split = metrics["positions"], metrics["labels"], metrics["split"]
    return [
        "## The data",
        f"The board is {board}: {positions['total']:,} positions, of which {positions['finished']:,} are finished.",
        table(["Labels", "Tie", "O", "X", "Agree with minimax"], [[method, *map(count, labels.values())]]),
        figure("samples", "Sample images by label"),
        "The generated glyphs that images are assembled from, and how far each is shifted:",
        figure("glyphs", "Glyph pools"),
        figure("heatmap", "Heatmaps"),
        f"The split has {split['train']:,} training, {split['validation']:,} validation and {split['test']:,} test "
        f"images. Of the test images, {percent(split['test_position_seen'], 1)} show a position that is in "
        f"training, and {percent(split['test_position_or_mirror_seen'], 1)} show one or a mirror image of one.",
    ]


def accuracy_section(accuracy: pd.DataFrame) -> list[str]:
    header = ["Model", "Test accuracy", "95% interval", "Balanced", "Published", "Architecture", "Parameters"]
    rows = [
        [
            *(row["model"], percent(row["accuracy"]), interval(row["low"], row["high"])),
            *(percent(row["balanced_accuracy"]), percent(row["published"]), row["architecture"]),
            *(count(row["parameters"]), row["pretrained"], row["recipe_changes"]),
        ]
        for row in accuracy.to_dict("records")
    ]
    return [
        "## Accuracy on the test images",
        table([*header, "Pretrained weights", "Recipe, where it differs from the paper's"], rows),
        "The loss on the cells is extra supervision, which the paper's models did not have; the parameter counts "
        "leave out its side head. The published figures are for 3×3 and easier images, and the published "
        "EfficientNet is V2-M with ImageNet weights. Intervals are Wilson's.",
        figure("loss", "Loss curves"),
        figure("confusion", "Confusion matrices"),
    ]


def unseen_section(breakdown: pd.DataFrame) -> list[str]:
    def cell(row: pd.Series) -> str:
        with_interval = row["judge"] == "thinker" or row["group"] == "all"
        return percent(row["accuracy"]) + (f" ({interval(row['low'], row['high'], 1)})" if with_interval else "")

    rows = [
        [name, count(group["positions"].iloc[0]), *(cell(row) for _, row in group.iterrows())]
        for name, group in breakdown.groupby("group", sort=False)
    ]
    return [
        "## Unseen positions",
        "Cross-validation over symmetry classes, with minimax labels. Each position is judged once, on a fresh "
        "image, by a network that saw neither it nor any mirror image of it. The plain network is as large as the "
        "thinker and is trained alike, but knows nothing of lines. The 95% intervals resample classes.",
        table(["Positions", "Number", "Thinker", "Plain network", "The paper's heuristic", "Commonest label"], rows),
        figure("unseen", "Accuracy on unseen positions by number of marks"),
    ]


def mistakes_section(by_kind: pd.DataFrame, by_cause: pd.DataFrame) -> list[str]:
    kind_rows = [
        [
            kind,
            count(rows["images"].iloc[0]),
            *(f"{percent(a)} ({w})" for a, w in zip(rows["accuracy"], rows["wrong"], strict=True)),
        ]
        for kind, rows in by_kind.groupby("kind", sort=False)
    ]
    causes = by_cause.to_dict("records")
    counted = ("mistakes", "misread", "misjudged", "turn_decides", "wrong_turn", "wrong_turn_read_right")
    return [
        "## Why a model errs",
        "Test accuracy by kind of position, with the number of mistakes in brackets. A position counts under the "
        "first of the five kinds that fits. The turn decides if the label would change were the other side to move.",
        table(["Kind", "Images", *by_kind["model"].unique()], kind_rows),
        figure("mistakes", "Sample mistakes"),
        "### Is it the turn?",
        f"For more mistakes to count, fresh images of the test positions join the test images: {causes[0]['images']:,} "
        f"in all, and the turn decides {percent(causes[0]['turn_decides_share'], 1)} of them. A board is misread if "
        "the network names any cell wrongly, and otherwise misjudged. A wrong-turn answer would have been right "
        "with the other side to move; where the turn decides, half of all blind mistakes would be such answers.",
        table(
            [
                "Model",
                "Mistakes",
                "Misread",
                "Misjudged",
                "Where the turn decides",
                "Wrong-turn answers",
                "... on a board read rightly",
            ],
            [[row["model"], *(count(row[key]) for key in counted)] for row in causes],
        ),
        "\n".join(f"- **{row['model']}**: {_finding(row)}" for row in causes),
    ]


def _turn_answer(low: float, high: float, blind: float) -> str:
    if low > 0.5:
        return "yes, mostly"
    if low > blind:
        return "yes, more often than by chance"
    return "no, mostly not" if high < 0.5 else "too few mistakes to tell"


def _finding(row: dict[Any, Any]) -> str:
    if not row["mistakes"]:
        return "no mistakes, so the turn is no weakness here."
    low, high, blind = row["wrong_turn_low"], row["wrong_turn_high"], row["turn_decides_share"] / 2
    text = (
        f"{_turn_answer(low, high, blind)}. Wrong-turn answers are {percent(row['wrong_turn'] / row['mistakes'], 0)} "
        f"of its mistakes (95% interval {interval(low, high, 0)}), where blind mistakes spread evenly over the images "
        f"would give {percent(blind, 0)}."
    )
    if pd.notna(row["misread"]):
        text += f" Misread boards are {percent(row['misread'] / row['mistakes'], 0)} of its mistakes."
    return text
