"""The manual's plots, each from the tables in metrics/studies/."""

import os
from collections.abc import Callable, Sequence

os.environ["MPLBACKEND"] = "agg"  # a notebook passes on its own, which this environment may lack

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tictac.core.intervals import wilson_interval
from tictac.core.study import FOLDER, Study
from tictac.report.learning_curves import draw_curves
from tictac.report.seeds import estimate
from workflow.pipeline_picture import pipeline
from workflow.tables.difficulty import CNN, THINKER, Level, levels
from workflow.tables.larger_boards import JUDGES, runs_by_board
from workflow.tables.pretraining import ACCURACY, IMAGENET, RANDOM, pretraining_runs
from workflow.tables.sources import measured, runs_with_curves, study
from workflow.tables.vision import AUTHORS_CODE, NETWORKS

# A panel's title, and its tick for the default images, from which it starts.
_HARDER = {
    "noise": ("Pixel noise", "0"),
    "blur": ("Blur, in pixels", "0"),
    "glyphs": ("Test glyphs", "seen"),
    "finished": ("Positions", "all"),
}


def difficulty() -> Figure:
    panels = {"Heatmap": levels("shift")}
    (default,) = (level for level in panels["Heatmap"] if level.tick == "paper")
    panels |= {title: [default._replace(tick=tick), *levels(grid)] for grid, (title, tick) in _HARDER.items()}
    figure = Figure((11, 3.4), layout="constrained")
    axes = figure.subplots(1, len(panels), sharey=True, width_ratios=[len(each) for each in panels.values()])
    for panel, (title, its_levels) in zip(axes, panels.items(), strict=True):
        _draw_levels(panel, title, its_levels)
    axes[0].set_ylabel("test accuracy")
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes[0].legend(frameon=False, loc="lower left")
    return figure


def _draw_levels(panel: Axes, title: str, steps: Sequence[Level]) -> None:
    thinker = pd.DataFrame([estimate(THINKER, step.thinker.values(THINKER)) for step in steps])
    margins = thinker["mean"] - thinker["low"], thinker["high"] - thinker["mean"]
    ticks = [step.tick for step in steps]
    panel.errorbar(ticks, thinker["mean"], margins, fmt="o-", capsize=3, label="thinker, three seeds")
    cnn = {step.tick: estimate(CNN, step.cnn.values(CNN)).mean for step in steps if step.cnn}
    panel.plot(list(cnn), list(cnn.values()), "s", label="the paper's CNN, one seed")
    panel.set(title=title, xlim=(-0.5, len(ticks) - 0.5))
    panel.spines[["top", "right"]].set_visible(False)


def authors_code() -> Figure:
    notebook = pd.read_csv("assets/published/notebook_curves.csv")
    figure = Figure((11, 3.6), layout="constrained")
    axes = figure.subplots(1, len(AUTHORS_CODE), sharey=True)
    for panel, (network, name) in zip(axes, AUTHORS_CODE.items(), strict=True):
        theirs = notebook[notebook["architecture"] == NETWORKS[network][1]]
        panel.plot(theirs["epoch"], theirs["validation_accuracy"], color="grey", label="the notebook")
        for run, curve in runs_with_curves(name):
            # The notebook counts from the first epoch of all layers, so those of the head alone lie before 1.
            head_epochs = run.get(f"train_{NETWORKS[network][0]}.head_epochs") or 0
            panel.plot(curve["x"] - head_epochs, curve["validation_accuracy"], label=f"ours, seed {run['seed']}")
        panel.set(title=network, xlabel="epoch of all layers", ylim=(0, 1))
        panel.legend(frameon=False, loc="lower right")
        panel.spines[["top", "right"]].set_visible(False)
    axes[0].set_ylabel("validation accuracy")
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, 0))
    return figure


def pretraining() -> Figure:
    networks, figure = pretraining_runs(), Figure((8, 3.6), layout="constrained")
    for panel, (network, sizes) in zip(figure.subplots(1, len(networks), sharey=True), networks.items(), strict=True):
        for start in (IMAGENET, RANDOM):
            scores = np.array([starts[start].values(ACCURACY) for starts in sizes.values()])  # (sizes, seeds)
            (line,) = panel.plot(list(sizes), scores.mean(1), label=start)
            panel.plot(list(sizes), scores, ".", color=line.get_color())
        panel.set(title=network, xscale="log", xlabel="training images")
        panel.set_xticks(list(sizes), [f"{images:,}" for images in sizes])
        panel.minorticks_off()
        panel.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set_ylabel("test accuracy")
    figure.axes[0].yaxis.set_major_formatter(PercentFormatter(1, 0))
    figure.axes[0].legend(frameon=False, loc="lower right", title="A dot for each seed")
    return figure


def qlearn_tuning() -> Figure:
    return draw_curves(study("qlearn-tuning"))


def narrowing() -> Figure:
    names, figure = ["the code's", "the paper's", "the widest"], Figure((8, 3.6), layout="constrained")
    networks = {
        "The CNN, one seed": ("narrowing-cnn", "test_cnn.accuracy"),
        "The thinker, mean of three seeds": ("narrowing", "test_thinker.accuracy"),
    }
    for panel, (title, (name, metric)) in zip(figure.subplots(1, 2, sharey=True), networks.items(), strict=True):
        # The grid varies the test's heatmap slowest.
        means = np.reshape([np.mean(runs.values(metric)) for runs in study(name)], (3, 3)).T
        panel.imshow(means, cmap="Blues", vmin=0.3, vmax=1.1)
        for (trained, tested), mean in np.ndenumerate(means):
            panel.text(
                tested, trained, f"{mean:.1%}", ha="center", va="center", color="white" if mean > 0.8 else "black"
            )
        panel.set(title=title, xlabel="heatmap of the test")
        panel.set_xticks(range(3), names)
        panel.set_yticks(range(3), names)
    figure.axes[0].set_ylabel("heatmap in training")
    return figure


def board_size() -> Figure:
    runs, figure = runs_by_board(), Figure((10, 3.8), layout="constrained")
    ticks = [board.replace(", ", "\n") for board in runs]
    for panel, metric in zip(figure.subplots(1, 2, sharey=True), ("accuracy", "balanced_accuracy"), strict=True):
        for judge, key in JUDGES.items():
            style = "o--" if judge.endswith(("heuristic", "label")) else "o-"
            panel.plot(ticks, [run[f"{key}.{metric}"] for run in runs.values()], style, label=judge)
        panel.set(title=f"{metric.replace('_', ' ').capitalize()} on unseen positions", ylim=(0.25, 1.02))
        panel.yaxis.set_major_formatter(PercentFormatter(1, 0))
        panel.spines[["top", "right"]].set_visible(False)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


def plain_positions() -> Figure:
    runs, figure = Study.load(FOLDER / "plain-positions.csv").runs, Figure((9, 3.6), layout="constrained")
    for panel, (side, own) in zip(figure.subplots(1, 2, sharey=True), runs.groupby("params.board.rows"), strict=True):
        own = own.sort_values("split.train_positions")
        positions = own["split.train_positions"]
        panel.plot(positions, own["test_residual.seen_accuracy"], "o--", color="grey", label="seen positions")
        panel.plot(positions, own["test_residual.accuracy"], "o-", label="unseen positions")
        panel.plot(positions, own["test_residual.balanced_accuracy"], "o-", label="unseen, balanced")
        panel.set(title=f"{side}×{side}, 4 in a row", xscale="log", xlabel="training positions")
        panel.set_xticks(positions, [f"{each:,.0f}" for each in positions])
        panel.minorticks_off()
        panel.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set_ylabel("accuracy")
    figure.axes[0].yaxis.set_major_formatter(PercentFormatter(1, 0))
    figure.axes[0].legend(frameon=False, loc="lower right")
    return figure


def plain_depth() -> Figure:
    rows, figure = measured("plain_depth"), Figure((8, 3.4), layout="constrained")
    panel, shares = figure.subplots(), rows["right"] / rows["positions"]
    low, high = np.transpose(list(map(wilson_interval, rows["right"], rows["positions"])))
    ticks = [f"{moves}\nn = {positions:,}" for moves, positions in zip(rows["moves"], rows["positions"], strict=True)]
    panel.errorbar(ticks, shares, ((shares - low).clip(0), (high - shares).clip(0)), fmt="o", capsize=3)
    panel.set(xlabel="moves of both sides until the win, under perfect play", ylabel="test accuracy")
    panel.yaxis.set_major_formatter(PercentFormatter(1, 0))
    panel.spines[["top", "right"]].set_visible(False)
    return figure


def opponents() -> Figure:
    runs, figure = measured("equal_time-opponents"), Figure((11, 3.2), layout="constrained")
    panels = {
        "Q-learner: wins against random": ("qlearn", "wins_against_random"),
        "Q-learner: ways to beat it": ("qlearn", "ways_to_beat"),
        "alphazero: points against MCTS": ("alphazero", "points_against_mcts"),
        "alphazero: keeps the result": ("alphazero", "kept"),
    }
    for panel, (title, (learner, column)) in zip(figure.subplots(1, len(panels)), panels.items(), strict=True):
        own = runs[runs.learner == learner]
        for place, (_, seeds) in enumerate(own.groupby("opponent", sort=False)):
            panel.plot(place + np.linspace(-0.1, 0.1, len(seeds)), seeds[column], "o")
        panel.set_xticks(range(own.opponent.nunique()), own.opponent.unique())
        panel.set(xlim=(-0.5, 2.5), xlabel="opponent in training")
        panel.set_title(title, fontsize=10)
        if column != "ways_to_beat":
            panel.yaxis.set_major_formatter(PercentFormatter(1))
        panel.spines[["top", "right"]].set_visible(False)
    return figure


def learners_by_board() -> Figure:
    runs, figure = measured("equal_time-boards"), Figure((10, 3.6), layout="constrained")
    titles = {"points_against_random": "Points against random play", "kept": "Keeps the result in test positions"}
    for panel, (column, title) in zip(figure.subplots(1, 2, sharey=True), titles.items(), strict=True):
        for learner, own in runs.groupby("learner", sort=False):
            means = own.groupby("board", sort=False)[column].mean()
            (line,) = panel.plot(means.index.str.replace(", ", "\n"), means, label=learner)
            panel.plot(own.board.str.replace(", ", "\n"), own[column], ".", color=line.get_color())
        panel.set_title(title)
        panel.yaxis.set_major_formatter(PercentFormatter(1, 0))
        panel.spines[["top", "right"]].set_visible(False)
    figure.axes[0].legend(frameon=False, loc="lower left")
    return figure


PLOTS: tuple[Callable[[], Figure], ...] = (
    authors_code,
    board_size,
    difficulty,
    learners_by_board,
    narrowing,
    opponents,
    pipeline,
    plain_depth,
    plain_positions,
    pretraining,
    qlearn_tuning,
)
