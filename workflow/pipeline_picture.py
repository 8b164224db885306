"""The stages of dvc.yaml in groups, since `dvc dag` is too tangled to read."""

from matplotlib.figure import Figure

# By title: the column, the row and the stages.
GROUPS = {
    "Positions": (0, 1, ["enumerate", "label"]),
    "Images": (1, 2, ["render", "split", "render_test"]),
    "Networks": (2, 2, ["train_cnn", "train_resnet", "train_effnet", "train_thinker", "train_own"]),
    "Accuracy": (3, 2, ["test", "test_own", "evaluate_fresh", "evaluate"]),
    "Unseen positions": (2.5, 1, ["evaluate_unseen", "train_generalist", "evaluate_generalist"]),
    "Agents": (1.5, 0, ["rl_qlearn, rl_dqn", "rl_td, rl_td_sweep", "rl_selfplay, rl_alphazero", "train_player"]),
    "Exact ratings": (3, 0, ["rate_players"]),
    "Tables and figures": (4, 1, ["report"]),
}
_PATHS = (
    ["Positions", "Images", "Networks", "Accuracy", "Tables and figures"],
    ["Images", "Unseen positions", "Tables and figures"],
    ["Positions", "Agents", "Exact ratings", "Tables and figures"],
)


def pipeline() -> Figure:
    figure = Figure((9, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.set(xlim=(-0.4, 4.5), ylim=(-0.45, 2.55))
    axes.axis("off")
    frame = {"boxstyle": "round,pad=0.6", "facecolor": "#eaf2fb", "edgecolor": "#4a78a8"}
    boxes = {}
    for title, (x, y, stages) in GROUPS.items():
        bold = title.replace(" ", r"\ ")
        boxes[title] = axes.text(x, y, "\n".join([rf"$\bf{{{bold}}}$", *stages]), ha="center", va="center", bbox=frame)
    for path in _PATHS:
        for start, end in zip(path, path[1:], strict=False):
            ends = {"patchA": boxes[start].get_bbox_patch(), "patchB": boxes[end].get_bbox_patch()}
            axes.annotate(
                "", GROUPS[end][:2], GROUPS[start][:2], arrowprops={"arrowstyle": "-|>", "color": "grey", **ends}
            )
    return figure
