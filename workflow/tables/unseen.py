"""Tables about positions that a network never saw."""

from tictac.report.comparison_table import differences_in_words
from tictac.report.markdown import table
from workflow.tables.sources import over_seeds, study
from workflow.tables.vision import NETWORKS


def memory() -> str:
    metric = "test_cnn.accuracy"
    runs = {(each.settings["label.method"], each.settings["split.by"]): each for each in study("memory")}
    labellings, splits = {"heuristic": "The paper's heuristic", "minimax": "Perfect play"}, ("image", "symmetry")

    def change(before: tuple[str, str], after: tuple[str, str]) -> str:
        return differences_in_words([runs[before], runs[after]], metric, 0)[1]

    rows = [
        [
            words,
            *(over_seeds(runs[labels, split], metric) for split in splits),
            change((labels, "image"), (labels, "symmetry")),
        ]
        for labels, words in labellings.items()
    ]
    rows.append(["Changing the labels", *(change(("heuristic", split), ("minimax", split)) for split in splits), ""])
    return table(["Labels", "Split by image", "By symmetry class", "Changing the split"], rows)


def one_split() -> str:
    (runs,) = study("unseen")
    stages = {name: stage for name, (stage, _) in NETWORKS.items()} | {"The thinker": "thinker"}
    rows = [
        [name, over_seeds(runs, f"train_{stage}.validation_accuracy"), over_seeds(runs, f"test_{stage}.accuracy")]
        for name, stage in stages.items()
    ]
    return table(["Network", "Validation accuracy", "Test accuracy"], rows)


TABLES = (memory, one_split)
