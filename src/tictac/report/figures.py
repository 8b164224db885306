"""The report's figures."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from sklearn.metrics import confusion_matrix

from tictac.game.board import LABEL_NAMES

Tile = tuple[np.ndarray, str]  # a picture and its caption
TILES_PER_ROW = 8


def _panels(count: int, width: float, height: float, sharey: bool = False) -> tuple[Figure, list[Axes]]:
    figure = Figure((width * count, height), layout="constrained")
    axes = list(figure.subplots(1, count, sharey=sharey, squeeze=False)[0])
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def gallery(rows: Mapping[str, Sequence[Tile]], row_height: float = 1.45) -> Figure:
    """Rows of small pictures, each row with a name."""
    columns = max(TILES_PER_ROW, *map(len, rows.values()))
    figure = Figure((10, row_height * len(rows)), layout="constrained")
    for axes, (name, tiles) in zip(figure.subplots(len(rows), columns, squeeze=False), rows.items(), strict=True):
        for panel in axes:
            panel.set(xticks=[], yticks=[], frame_on=False)
        axes[0].set_ylabel(name)
        if not tiles:
            axes[0].text(0.5, 0.5, "none", ha="center", va="center", color="grey")
        for panel, (image, caption) in zip(axes, tiles, strict=False):
            panel.imshow(image, cmap="gray", vmin=0, vmax=255, interpolation="nearest")
            panel.set_frame_on(True)
            panel.spines[:].set_color("lightsteelblue")
            panel.set_xlabel(caption, fontsize=9)
    return figure


def heatmaps(tiles: pd.Series, lines: pd.Series) -> Figure:
    """Each argument gives the chance of each shift."""
    figure, (left, right) = _panels(2, 4, 3.2)
    edges = np.append(tiles.index, tiles.index[-1] + 1) - 0.5
    figure.colorbar(left.pcolormesh(edges, edges, np.outer(tiles, tiles), cmap="Blues"), format=PercentFormatter(1, 0))
    left.set(title="Shift of a mark", xlabel="pixels right", ylabel="pixels down", aspect=1, ylim=edges[[-1, 0]])
    right.bar(lines.index, lines)
    right.set(title="Shift of a line", xlabel="pixels across", xticks=lines.index)
    right.yaxis.set_major_formatter(PercentFormatter(1, 0))
    return figure


def loss_curves(curves: Mapping[str, pd.DataFrame]) -> Figure:
    figure, axes = _panels(len(curves), 2.6, 3, sharey=True)
    for panel, (name, curve) in zip(axes, curves.items(), strict=True):
        panel.plot(curve["epoch"], curve["train_loss"], ".-", label="training, with any auxiliary loss")
        panel.plot(curve["epoch"], curve["validation_loss"].clip(1e-6), ".-", label="validation")
        panel.set(title=name, xlabel="epoch", yscale="log")
        panel.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes[0].set_ylabel("loss")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    return figure


def accuracy_by_shift(scores: pd.DataFrame) -> Figure:
    figure, (panel,) = _panels(1, 7, 3.4)
    for name, rows in scores.groupby("model", sort=False):
        panel.plot(rows["shift"], rows["accuracy"], "o-", label=name)
    panel.set(xlabel="largest shift in the test images, in pixels", ylabel="accuracy", xticks=scores["shift"].unique())
    panel.yaxis.set_major_formatter(PercentFormatter(1, 0))
    panel.legend(frameon=False)
    return figure


def confusions(predictions: pd.DataFrame) -> Figure:
    models = predictions.groupby("model", sort=False)
    figure, axes = _panels(models.ngroups, 2.6, 3.1, sharey=True)
    for panel, (name, rows) in zip(axes, models, strict=True):
        counts = confusion_matrix(rows["label"], rows["predicted"], labels=range(3))
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        panel.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for (row, col), number in np.ndenumerate(counts):
            panel.text(
                col, row, str(number), ha="center", va="center", color="white" if shares[row, col] > 0.5 else "black"
            )
        panel.set(title=name, xlabel="predicted")
        panel.set_xticks(range(3), LABEL_NAMES)
        panel.set_yticks(range(3), LABEL_NAMES)
    axes[0].set_ylabel("true")
    return figure


def unseen_by_marks(breakdown: pd.DataFrame) -> Figure:
    figure, (panel,) = _panels(1, 7, 3.4)
    for judge, rows in breakdown[breakdown["group"].str.startswith("marks")].groupby("judge", sort=False):
        panel.plot(
            rows["group"].str.removeprefix("marks: "),
            rows["accuracy"],
            "o-",
            label=judge,
            zorder=3 if judge == breakdown["judge"].iloc[0] else 2,
        )
    panel.set(xlabel="marks on the board", ylabel="accuracy on unseen positions")
    panel.yaxis.set_major_formatter(PercentFormatter(1, 0))
    figure.legend(loc="outside right center", frameon=False)
    return figure


def q_curve(curve: pd.DataFrame) -> Figure:
    figure, (panel,) = _panels(1, 7, 3.4)
    for column, name in (("first", "moving first"), ("second", "moving second"), ("mean", "mean")):
        panel.plot(curve["episodes"], curve[column], label=name)
    panel.axhline(0.95, color="grey", linestyle=":", label="published: over 95%")
    panel.set(xscale="log", xlabel="episodes", ylabel="exact win rate against random")
    panel.yaxis.set_major_formatter(PercentFormatter(1, 0))
    panel.legend(frameon=False)
    return figure


def dqn_curves(dqn: pd.DataFrame, qlearn: pd.DataFrame, players: pd.DataFrame) -> Figure:
    figure, (wins, weakness) = _panels(2, 5, 3.6)
    td = players[players["player"].str.startswith("td after ")]
    td_games = td["player"].str.replace(r"\D", "", regex=True).astype(int)
    wins.plot(dqn["episodes"], dqn["mean"], ".-", label="dqn, against itself")
    wins.plot(qlearn["episodes"], qlearn["mean"], label="qlearn, against random")
    wins.plot(td_games, (td["first_win"] + td["second_win"]) / 2, "o-", label="td, against random")
    wins.set(xscale="log", xlabel="games of training", ylabel="exact win rate against random, both seats")
    wins.yaxis.set_major_formatter(PercentFormatter(1, 0))
    wins.legend(frameon=False)
    weakness.plot(dqn["episodes"], dqn["ways_to_beat"], ".-")
    weakness.set(yscale="symlog", xlabel="games of training", ylabel="ways to beat dqn, both seats")
    weakness.set_ylim(-0.2, 2 * max(5, dqn["ways_to_beat"].max()))
    weakness.yaxis.set_major_formatter("{x:,.0f}")
    return figure


def strength_curve(curve: pd.DataFrame) -> Figure:
    titles = {"kept": "solved positions in which it keeps the result", "points_against_mcts": "points against MCTS"}
    figure, axes = _panels(2, 5, 3.6)
    for panel, (column, title) in zip(axes, titles.items(), strict=True):
        panel.plot(curve["epoch"], curve[column], ".-")
        panel.set(xlabel="epoch", ylabel=title)
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
        panel.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def td_curves(means: pd.DataFrame, spread: pd.DataFrame, published: pd.DataFrame) -> Figure:
    """`means` and `spread` are indexed by setting and alpha, `published` by alpha; columns are games."""
    names = means.index.unique("setting")
    figure, axes = _panels(len(names), 5, 3.6, sharey=True)
    games = means.columns.astype(int)
    for panel, name in zip(axes, names, strict=True):
        for (alpha, mean), (_, deviation) in zip(means.loc[name].iterrows(), spread.loc[name].iterrows(), strict=True):
            (line,) = panel.plot(games, mean, label=f"alpha {alpha}")
            panel.fill_between(
                games, mean - deviation, mean + deviation, color=line.get_color(), alpha=0.15, linewidth=0
            )
            if alpha in published.index:
                panel.plot(published.columns.astype(int), published.loc[str(alpha)], ".", color=line.get_color())
        panel.set_title(f"{name} (dots: published)", parse_math=False)  # a user's name may hold a $
        panel.set_xlabel("games")
    axes[0].set_ylabel("wins per block")
    axes[0].legend(frameon=False)
    return figure
