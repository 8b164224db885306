"""Passages about the paper's networks and the thinker."""

from pathlib import Path

from tictac.core.csv_tables import read_csv
from tictac.report.comparison_table import differences_in_words
from tictac.report.markdown import count, percent, table
from workflow.passages.sources import one_run, over_seeds, read_json, study, with_interval

# The paper's networks: their rows in our tables, and their keys in assets/published/vision.json.
NETWORKS = {
    "CNN": ("cnn", "paper_cnn"),
    "ResNet50": ("resnet", "resnet50"),
    "EfficientNetV2": ("effnet", "efficientnet_v2_m"),
}

# The experiments that follow the authors' code, by network, each with what sets it apart.
AUTHORS_CODE = {
    "CNN": {"authors-code": "seed 0", "authors-code-seed-1": "seed 1"},
    "ResNet50": {"authors-code-resnet": "timm's A1 weights"},
}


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
        "by perfect play, on positions that are held out with all\ntheir mirror images. For the CNN, "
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
    def row(network: str, name: str) -> list[str]:
        run, stage = one_run(name), f"train_{NETWORKS[network][0]}"
        accuracies = (percent(run[f"{stage}.{part}_accuracy"]) for part in ("validation", "test"))
        return [network, name, run["seed"], count(run[f"{stage}.best_epoch"]), *accuracies]

    rows = [
        row("CNN", "paper"),
        *(row(network, name) for network, names in AUTHORS_CODE.items() for name in names),
        ["EfficientNetV2-M", "", "", "Not run: we could not obtain its ImageNet weights", "", ""],
    ]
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
