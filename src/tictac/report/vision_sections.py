"""The report's words and tables on judging from pixels."""

from typing import Any

import pandas as pd

from tictac.report.markdown import count, figure, interval, percent, table
from tictac.report.turn import CLEARLY_MORE, FEWEST_CLASSES


def data_section(board: str, method: str, metrics: dict[str, Any]) -> list[str]:
    positions, labels, split = metrics["positions"], metrics["labels"], metrics["split"]
    if "sample" in metrics:
        drawn, unknown = metrics["sample"]["drawn"], metrics["sample"]["unknown"]
        about = (
            f"too large for a table. Of {drawn:,} positions from plausible games, the search left "
            f"{unknown:,} unknown, and those are left out. Draws are the hardest to prove, so too few of them remain."
        )
    else:
        about = f"{positions['total']:,} positions, of which {positions['finished']:,} are finished."
    return [
        "## The data",
        f"The board is {board}: {about}",
        table(["Labels", "Tie", "O", "X", "Agree with minimax"], [[method, *map(count, labels.values())]]),
        figure("samples", "Sample images by label"),
        "The generated glyphs that images are assembled from, and how far each is shifted:",
        figure("glyphs", "Glyph pools"),
        figure("heatmap", "Heatmaps"),
        f"The split has {split['train']:,} training, {split['validation']:,} validation and {split['test']:,} test "
        f"images. Of the test images, {percent(split['test_position_seen'], 1)} show a position that is in "
        f"training, and {percent(split['test_position_or_mirror_seen'], 1)} show one or a mirror image of one.",
    ]


def about_the_test_images(changes: dict[str, object], pictures: pd.DataFrame) -> list[str]:
    """`changes` are the keys of `test_images` that are set, and `pictures` those of its folder."""
    if "folder" in changes:
        fates = pictures["left_out"].map("Left out: {}".format, na_action="ignore").fillna("Scored").value_counts()
        about = "The test images are the pictures of a folder. The fresh ones below are drawn as for training."
        return [about, table(["Pictures", "Number"], [[fate, count(number)] for fate, number in fates.items()])]
    if changes:
        about = "The test images were drawn otherwise than those for training and the fresh ones below."
        return [about, table(["Setting", "For the test images"], changes.items())]
    return []


def accuracy_section(
    accuracy: dict[str, dict[str, Any]], about_the_images: list[str], by_leakage: dict[str, dict[str, Any]]
) -> list[str]:
    header = ["Model", "Test accuracy", "95% interval", "Balanced", "Published", "Architecture", "Parameters"]
    rows = [
        [
            *(name, percent(row["accuracy"]), interval(row["low"], row["high"])),
            *(percent(row["balanced_accuracy"]), percent(row["published"]), row["architecture"]),
            *(count(row["parameters"]), row["pretrained"], row["recipe_changes"]),
        ]
        for name, row in accuracy.items()
    ]
    seen_and_unseen = [
        [name, percent(scores["seen_accuracy"]), percent(scores["unseen_accuracy"])]
        for name, scores in by_leakage.items()
    ]
    return [
        "## Accuracy on the test images",
        *about_the_images,
        table([*header, "Pretrained weights", "Recipe, where it differs from the paper's"], rows),
        "The auxiliary loss on the cells is supervision that the paper's models did not have; the parameter counts "
        "leave out its side head. The published figures are [validation accuracies](../docs/findings.md#the-published-"
        "figures), for 3×3 and easier images, and the published EfficientNet is V2-M with ImageNet weights. Each row "
        "is one run. The intervals are Clopper and Pearson's, and allow for all images of a position and of its mirror "
        "images being misjudged together.",
        "A position is *seen* if it or a mirror image is in training. The same networks score as follows on new images "
        "of seen positions, and on the test images of unseen ones. The paper's split leaves too few of those to score.",
        table(["Model", "On seen positions", "On unseen positions"], seen_and_unseen),
        figure("loss", "Loss curves"),
        figure("confusion", "Confusion matrices"),
    ]


def shift_section() -> list[str]:
    return [
        "### Under other shifts",
        "The same networks see the test positions drawn afresh. Every shift of a mark or a line, up to the largest, is "
        "equally likely. Nothing is retrained.",
        figure("shift", "Accuracy against the largest shift"),
    ]


def unseen_section(breakdown: pd.DataFrame) -> list[str]:
    network = breakdown["judge"].iloc[0]

    def cell(row: pd.Series) -> str:
        with_interval = row["judge"] == network or row["group"] == "all"
        return percent(row["accuracy"]) + (f" ({interval(row['low'], row['high'], 1)})" if with_interval else "")

    rows = [
        [name, count(group["positions"].iloc[0]), *(cell(row) for _, row in group.iterrows())]
        for name, group in breakdown.groupby("group", sort=False)
    ]
    return [
        "## Five folds of unseen positions",
        "Cross-validation over symmetry classes, with minimax labels. Each position is judged once, on a fresh "
        "image, by a network that saw neither it nor any mirror image of it. The plain network is as large as the "
        "thinker, but knows nothing of lines. It is trained by the same recipe as the network beside it. Beside the "
        "thinker it also reads the cells with the thinker's reader, unless `unseen.share_reader` or `unseen.cell_loss` "
        "is off. The 95% intervals are Clopper and Pearson's, and allow for all positions of a class being misjudged "
        "together.",
        table(["Positions", "Number", network, "Plain network", "The paper's heuristic", "Commonest label"], rows),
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
    cause_rows = [[row["model"], *(count(row[key]) for key in ("mistakes", "misread", "misjudged"))] for row in causes]
    return [
        "## Why a model errs",
        "Test accuracy by kind of position, with the number of mistakes in brackets. A position counts under the "
        "first of the five kinds that fits. The turn decides if the label would change were the other side to move.",
        table(["Kind", "Images", *by_kind["model"].unique()], kind_rows),
        figure("mistakes", "Sample mistakes"),
        f"For more mistakes to count, fresh images of the test positions now join the test images: "
        f"{causes[0]['images']:,} in all. A board is misread if the network names any cell wrongly, and otherwise "
        "misjudged.",
        table(["Model", "Mistakes", "Misread", "Misjudged"], cause_rows),
        "### What a network looks at",
        "Each cell is wiped in turn, and tinted by how far the network's chance for its own answer then falls. Right "
        "answers are on the left, and mistakes, if it made any, on the right. Wiping a mark also changes whose turn "
        "it seems to be, and wiping an empty cell should change nothing.",
        figure("occlusion", "Occlusion maps"),
        *(_turn_section(causes) if "turn_pairs" in causes[0] else []),
    ]


def _turn_section(causes: list[dict[Any, Any]]) -> list[str]:
    def row_of(row: dict[Any, Any]) -> list[str]:
        low, high = row["ratio_low"], row["ratio_high"]
        ratio = "too few mistakes" if pd.isna(low) else f"{low:.2f} to {high:.2f}".replace("inf", "∞")
        shares = (percent(row[key]) for key in ("turn_confused", "control_confused"))
        return [row["model"], *shares, ratio, row["is_the_turn"]]

    header = ["Model", "Turn pairs confused", "Control pairs confused", "95% interval of the ratio", "Is it the turn?"]
    return [
        "### Is it the turn?",
        "Those images are paired: two positions that differ in two cells and have different labels. A model confuses "
        f"a pair if it gives both one verdict. In the {causes[0]['turn_pairs']:,} turn pairs only the side to move "
        f"sets the labels apart. The {causes[0]['control_pairs']:,} control pairs have the same side to move, and are "
        "weighted to be equally close calls.",
        table(header, map(row_of, causes)),
        f"The answer is yes if the interval lies above 1, and otherwise no if it lies below {CLEARLY_MORE}. It takes "
        f"mistakes in {FEWEST_CLASSES} symmetry classes. [The method](../docs/findings.md#is-it-the-turn).",
    ]
