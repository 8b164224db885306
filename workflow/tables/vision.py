"""Tables about the paper's networks and the thinker."""

from pathlib import Path

import pandas as pd

from tictac.core.csv_tables import read_csv
from tictac.core.errors import InputError
from tictac.report.comparison import Configuration
from tictac.report.comparison_table import differences_in_words
from tictac.report.markdown import count, percent, table
from workflow.tables.agents import gomocup_ratings
from workflow.tables.sources import (
    Run,
    measured,
    one_run,
    over_seeds,
    read_json,
    runs_with_curves,
    study,
    with_interval,
)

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
    (one_split,), (generalist,) = study("unseen"), study("generalist-seeds")

    def scores(row: str) -> list[str]:
        return [with_interval(ours[row]), over_seeds(one_split, f"test_{row}.accuracy")]

    rows = [[f"{name}: accuracy", percent(published[key]), *scores(row)] for name, (row, key) in NETWORKS.items()]
    wins = percent(read_json("metrics/qlearn.json")["qlearn"]["mean_win"])
    (plain,) = study("plain-6x6")
    self_play = measured("alphazero_strength")["kept_alone"].iloc[0]
    sweep = alpha_sweep_rows()
    td = [count(sweep.loc[row, "10000"]) for row in (("published", "0.02"), ("sound", "0.02"))]
    rows += [
        ["The thinker: accuracy", "", *scores("thinker")],
        ["The generalist: accuracy", "", "", over_seeds(generalist, "generalist.accuracy")],
        ["A plain network on 6×6: accuracy", "", "", over_seeds(plain, "test_residual.accuracy")],
        ["Q-learning: wins against random play", "over 95%", wins, ""],
        ["TD learning at alpha 0.02: wins in the last 500 games", *td, ""],
        ["Self-play on 6×6, no search: moves that keep the result", "", percent(self_play), ""],
        ["Self-play at gomoku: Elo on Gomocup's scale", "", gomocup_ratings()[1], ""],
    ]
    return table(["Model", "Published", "Ours", "Ours, on unseen positions"], rows)


def alpha_sweep_rows() -> pd.DataFrame:
    """By setting and alpha, with the published ones first."""
    published, ours = (
        read_csv(Path(folder, "td_sweep.csv"), dtype={"alpha": str}) for folder in ("assets/published", "metrics")
    )
    rows = pd.concat([published.assign(setting="published"), ours]).set_index(["setting", "alpha"])[
        published.columns[1:]
    ]
    if any(
        (setting, alpha) not in rows.dropna().index for setting in ("sound", "closest") for alpha in published["alpha"]
    ):
        raise InputError("metrics/td_sweep.csv: the manual needs the published alphas and games; run `make restore`")
    return rows


def alpha_sweep() -> str:
    rows = alpha_sweep_rows()[["500", "1000", "2000", "5000", "10000"]]
    lines = [[alpha, setting, *map(count, wins)] for (setting, alpha), *wins in rows.itertuples()]
    return table(
        ["Alpha", "Run", *(count(int(games)) for games in rows.columns)], sorted(lines, key=lambda line: line[0])
    )


def published_figures() -> str:
    published = read_json("assets/published/vision.json")
    columns = published["accuracy"], *(published["notebook"][f"{part}_accuracy"] for part in ("validation", "test"))
    header = ["Network", "The paper, as test accuracy", "The notebook, validation at epoch 100", "The notebook, test"]
    return table(header, [[name, *(percent(each[key]) for each in columns)] for name, (_, key) in NETWORKS.items()])


def papers_recipe() -> str:
    rows = []
    for network, name in [("CNN", "paper"), *AUTHORS_CODE.items()]:
        section = NETWORKS[network][0]
        for run, curve in runs_with_curves(name):
            epochs = len(curve) - int(run.get(f"train_{section}.head_epochs") or 0)
            accuracies = percent(run[f"train_{section}.validation_accuracy"]), percent(run[f"test_{section}.accuracy"])
            rows.append([network, name, run["seed"], epochs, _why_it_stopped(run, section, epochs), *accuracies])
    header = ["Network", "Name", "Seed", "Epochs of all layers", "Stopped by", "Validation accuracy", "Test accuracy"]
    return table(header, rows)


def _why_it_stopped(run: Run, section: str, epochs: int) -> str:
    enough = run.get(f"params.{section}.stop_at")
    if enough and run[f"train_{section}.validation_accuracy"] >= float(enough):
        return "Passing the published score"
    return "The limit on epochs" if epochs == int(run[f"params.{section}.epochs"]) else "The paper's stopping rule"


def default_recipes() -> str:
    (seeds,), widest = study("seeds"), one_run("widest")
    rows = [
        [
            name,
            over_seeds(seeds, f"train_{section}.validation_accuracy"),
            over_seeds(seeds, f"test_{section}.accuracy"),
            percent(widest[f"test_{section}.accuracy"]),
        ]
        for name, (section, _) in NETWORKS.items()
    ]
    return table(["Network", "Validation accuracy", "Test accuracy", "Test accuracy, widest heatmap"], rows)


def ablation() -> str:
    steps = [
        "The paper's recipe, with its code's doubled softmax",
        "Logits",
        "Our schedule and rate, with the settings that keep that rate stable",
        "Augmentation",
        "The auxiliary loss",
        "The late phase",
    ]
    return _step_by_step(study("ablation"), steps, "test_cnn.accuracy")


def ablation_default() -> str:
    steps = [
        "AdamW on a one-cycle schedule",
        "Batch norm",
        "Muon",
        "Hard-example sampling",
        "A rate that holds, and then falls",
        "The frozen first convolution",
        "The stronger weight decay",
    ]
    return _step_by_step(study("ablation-default"), steps, "test_cnn.accuracy")


def ablation_blocks() -> str:
    steps = ["ResNet50 with every block in every step", "Stochastic depth"]
    return _step_by_step([*study("ablation-blocks"), *study("seeds")], steps, "test_resnet.accuracy")


def _step_by_step(rows: list[Configuration], steps: list[str], metric: str) -> str:
    scores = [over_seeds(runs, metric) for runs in rows]
    columns = steps, scores, differences_in_words(rows, metric, "previous")
    return table(["Each row adds", "Test accuracy", "Against the row above"], map(list, zip(*columns, strict=True)))


TABLES = (
    headline,
    alpha_sweep,
    published_figures,
    papers_recipe,
    default_recipes,
    ablation,
    ablation_default,
    ablation_blocks,
)
