"""Passages about the paper's networks and the thinker."""

from pathlib import Path

from tictac.core.csv_tables import read_csv
from tictac.report.comparison_table import differences_in_words
from tictac.report.markdown import count, percent, table
from workflow.passages.sources import one_run, over_seeds, read_json, runs_with_curves, study, with_interval

# The paper's networks: their rows in our tables, and their keys in assets/published/vision.json.
NETWORKS = {
    "CNN": ("cnn", "paper_cnn"),
    "ResNet50": ("resnet", "resnet50"),
    "EfficientNetV2": ("effnet", "efficientnet_v2_m"),
}

# The experiments that follow the authors' notebook, by network.
AUTHORS_CODE = {"CNN": "authors-code", "ResNet50": "authors-code-resnet", "EfficientNetV2": "authors-code-effnet"}


def headline() -> str:
    ours, published = read_json("metrics/accuracy.json"), read_json("assets/published/vision.json")["accuracy"]
    seen, unseen = (
        read_json("metrics/split.json")["split"]["test_position_seen"],
        read_json("metrics/unseen.json")["unseen"],
    )
    parameters = read_csv(Path("metrics/accuracy.csv")).set_index("model").loc["thinker", "parameters"]
    one_split = one_run("unseen")

    def scores(row: str) -> list[str]:
        return [with_interval(ours[row]), percent(one_split[f"train_{row}.test_accuracy"])]

    rows = [[name, percent(published[key]), *scores(row)] for name, (row, key) in NETWORKS.items()]
    thinker = f"Our thinker: {count(parameters)} parameters, told the lines and that the sides alternate"
    rows.append([thinker, "", *scores("thinker")])
    header = ["Network", "Published (validation, one run)", "Ours (test, one run, 95% interval)"]
    return (
        table([*header, "Ours on unseen positions (true labels, one run)"], rows)
        + "\n\nThe published figures and our test have heuristic labels and a split by image, so "
        f"{percent(seen, 0)} of our test images show a\nposition that is also in training. The last column is graded "
        "by perfect play, on positions that are held out with all\ntheir mirror images; its EfficientNetV2 started "
        "from random weights. For the CNN,\n"
        "[the drop comes from that split](docs/findings.md#memory-or-judgement). Over\n"
        f"[five folds](docs/findings.md#unseen-positions) of every position, the thinker scores "
        f"**{with_interval(unseen)}**."
    )


def published_figures() -> str:
    published = read_json("assets/published/vision.json")
    columns = published["accuracy"], *(published["notebook"][f"{part}_accuracy"] for part in ("validation", "test"))
    header = ["Network", "The paper, as test accuracy", "The notebook, validation at epoch 100", "The notebook, test"]
    return table(header, [[name, *(percent(each[key]) for each in columns)] for name, (_, key) in NETWORKS.items()])


def papers_recipe() -> str:
    rows = []
    for network, name in [("CNN", "paper"), *AUTHORS_CODE.items()]:
        stage = f"train_{NETWORKS[network][0]}"
        for run, curve in runs_with_curves(name):
            accuracies = (percent(run[f"{stage}.{part}_accuracy"]) for part in ("validation", "test"))
            rows.append([network, name, run["seed"], count(len(curve)), *accuracies])
        if not runs_with_curves(name):
            rows.append([network, name, "", "Not run yet", "", ""])
    return table(["Network", "Name", "Seed", "Epochs until it stopped", "Validation accuracy", "Test accuracy"], rows)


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
