"""Passages about the paper's networks and the thinker."""

from pathlib import Path

from tictac.core.csv_tables import read_csv
from tictac.report.comparison_table import differences_in_words
from tictac.report.markdown import count, percent, table
from workflow.passages.sources import over_seeds, read_json, study, with_interval

# The paper's networks: their rows in our tables, and their keys in assets/published/vision.json.
NETWORKS = {
    "CNN": ("cnn", "paper_cnn"),
    "ResNet50": ("resnet", "resnet50"),
    "EfficientNetV2": ("effnet", "efficientnet_v2_m"),
}


def headline() -> str:
    ours, published = read_json("metrics/accuracy.json"), read_json("assets/published/vision.json")["accuracy"]
    seen, unseen = (
        read_json("metrics/split.json")["split"]["test_position_seen"],
        read_json("metrics/unseen.json")["unseen"],
    )
    parameters = read_csv(Path("metrics/accuracy.csv")).set_index("model").loc["thinker", "parameters"]
    rows = [[name, percent(published[key]), with_interval(ours[row])] for name, (row, key) in NETWORKS.items()]
    thinker = f"Our thinker: {count(parameters)} parameters, told the lines and that the sides alternate"
    rows.append([thinker, "", with_interval(ours["thinker"])])
    return (
        table(["Network", "Published (validation, one run)", "Ours (test, one run, 95% interval)"], rows)
        + "\n\nBoth columns have the paper's heuristic labels and its split by image, so "
        f"{percent(seen, 0)} of our test images show a position\nthat is also in training. Graded by perfect play on "
        "[positions that it never saw](docs/findings.md#unseen-positions),\nnor any mirror image of them, the thinker "
        f"scores **{with_interval(unseen)}** over five folds."
    )


def published_figures() -> str:
    published = read_json("assets/published/vision.json")
    columns = published["accuracy"], *(published["notebook"][f"{part}_accuracy"] for part in ("validation", "test"))
    header = ["Network", "The paper, as test accuracy", "The notebook, validation at epoch 100", "The notebook, test"]
    return table(header, [[name, *(percent(each[key]) for each in columns)] for name, (_, key) in NETWORKS.items()])


def papers_recipe() -> str:
    def rows(name: str) -> list[list[str]]:
        (runs,) = study(name)
        epochs, validation, test = (
            runs.by_seed(f"train_cnn.{metric}") for metric in ("best_epoch", "validation_accuracy", "test_accuracy")
        )
        return [[name, seed, count(epochs[seed]), percent(validation[seed]), percent(test[seed])] for seed in epochs]

    header = ["Name", "Seed", "Epochs until it stopped", "Validation accuracy", "Test accuracy"]
    return table(header, [row for name in ("paper", "authors-code") for row in rows(name)])


def ablation() -> str:
    steps = [
        "The paper's recipe, with its code's doubled softmax",
        "Logits",
        "Our schedule and rate, with the settings that keep that rate stable",
        "Augmentation",
        "The loss on the cells",
        "The late phase",
    ]
    rows, metric = study("ablation"), "train_cnn.test_accuracy"
    scores = [over_seeds(runs, metric) for runs in rows]
    columns = steps, scores, differences_in_words(rows, metric, "previous")
    return table(["Each row adds", "Test accuracy", "Against the row above"], map(list, zip(*columns, strict=True)))


PASSAGES = (headline, published_figures, papers_recipe, ablation)
