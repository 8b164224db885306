"""Tables about speed and memory, from the tables that `benchmarks/` writes."""

from collections.abc import Callable

from tictac.report.markdown import count, percent, table
from workflow.tables.sources import lowest_and_highest, measured, read_json

Curve = list[tuple[float, float]]  # seconds so far, and the validation accuracy then

GOAL = 0.995  # the accuracy at which `time_to_accuracy` stops


def _rounded(number: float) -> str:
    """Two significant digits: a shared machine's timings are good for no more."""
    return f"{float(f'{number:.2g}'):,.10g}"


def speeds() -> str:
    lines = []
    for name in ("render", "qlearn", "epoch", "command", "envs", "grading", "solver", "self_play"):
        for job, ways in measured(name).groupby("job", sort=False):
            *baselines, ours = ways.to_dict("records")
            rate = f"{_rounded(ours['per_second'])} {ours['unit']}"
            ratios = [f"{_rounded(ours['per_second'] / each['per_second'])} × {each['way']}" for each in baselines]
            lines.append([name, job, rate, "; ".join(ratios)])
    return table(["Name", "Job", "Ours, each second", "Speed against a baseline in the same run"], lines)


def dqn_against_open_spiel() -> str:
    columns: dict[str, tuple[str, Callable[[float], str]]] = {
        "Seconds": ("seconds", count),
        "Games": ("games", count),
        "Wins against random, moving first": ("first_win", percent),
        "Second": ("second_win", percent),
        "Ways to beat it, both seats": ("ways_to_beat", count),
        "Optimal moves": ("optimal_moves", percent),
    }
    lines = [
        [learner, len(runs), *(lowest_and_highest(runs[column], written) for column, written in columns.values())]
        for learner, runs in measured("dqn").groupby("learner", sort=False)
    ]
    return table(["Learner", "Seeds", *columns], lines)


def server_memory() -> str:
    peaks = measured("server_memory").set_index("after").peak_mb
    lines = [[after, count(peak), f"{peak / peaks.iloc[0]:.1f}"] for after, peak in peaks.items()]
    return table(["After", "Peak MB so far", "Times the first"], lines)


def classroom() -> str:
    rows = measured("classroom")
    lines = [
        [
            row["clients"],
            count(row["moves"]),
            percent(row["within_a_second"], 1),
            f"{1000 * row['seconds_for_95_percent']:.0f} ms",
            f"{row['seconds_for_95_percent'] / rows.seconds_for_95_percent.iloc[0]:.1f}",
            count(row["peak_mb"]),
        ]
        for row in rows.to_dict("records")
    ]
    return table(["Clients", "Moves", "Within a second", "95% are within", "Times one client's", "Peak MB"], lines)


def rebuild_time() -> str:
    rows = measured("rebuild")
    seconds = rows[rows.code == "HEAD"].set_index("stage").seconds
    commands = {"whole": "The whole make repro", "plain": "Plain dvc repro", "experiment": "The README's experiment"}
    stages = seconds.drop(list(commands), errors="ignore")
    slow = stages[stages >= 60].sort_values(ascending=False)
    lines = [*slow.items(), (f"The other {len(stages) - len(slow)} together", stages.sum() - slow.sum())]
    for row in rows[rows.stage.isin(list(commands))].to_dict("records"):
        name, ratio = commands[row["stage"]], seconds[row["stage"]] / row["seconds"]
        if row["code"] != "HEAD":
            name += f", at the baseline {row['code']}, of whose time ours is {ratio:.0%}"
        lines.append((name, row["seconds"]))
    return table(["Stage", "Minutes"], [[name, f"{taken / 60:.1f}"] for name, taken in lines])


def imagenet_kept() -> str:
    names = {"start": "Before the first step", "trained": "After training"}
    lines = [
        [row["architecture"], names[row["moment"]], f"{row['median_cosine']:.2f}", percent(row["share_in_use"], 0)]
        for row in measured("soft_start").to_dict("records")
    ]
    return table(["Network", "When", "Median cosine to ImageNet's filter", "Weights that bear on the answer"], lines)


def growth() -> str:
    lines = [
        [
            row["job"],
            _rounded(row["seconds"]),
            f"{row['seconds'] / row['small_seconds']:.1f}",
            count(row["mb"]),
            f"{row['mb'] / row['small_mb']:.1f}",
        ]
        for row in measured("growth").to_dict("records")
    ]
    return table(["Job", "Seconds", "Times the default's", "Peak MB", "Times the default's"], lines)


def seconds_to(goal: float, curve: Curve) -> float | None:
    return next((seconds for seconds, accuracy in curve if accuracy >= goal), None)


def time_in_words(goal: float, curve: Curve) -> str:
    seconds = seconds_to(goal, curve)
    if seconds:
        return f"{count(seconds)} s"
    return f"not in {count(curve[-1][0])} s (best {percent(max(accuracy for _, accuracy in curve), 1)})"


def time_to_accuracy() -> str:
    published = read_json("assets/published/vision.json")["accuracy"]

    def line(section: str) -> list[str]:
        epochs = measured(f"time_to_accuracy-{section}")
        ours, plain = (
            epochs.loc[epochs.loop == loop, ["seconds", "validation_accuracy"]].to_numpy().tolist()
            for loop in ("tictac", "plain")
        )
        architecture = epochs.architecture.iloc[0]
        theirs = published[architecture]
        return [architecture, time_in_words(theirs, ours), time_in_words(GOAL, ours), time_in_words(theirs, plain)]

    header = ["Network", "To the published accuracy", f"To {GOAL:.1%}", "The plain loop, to the published accuracy"]
    return table(header, map(line, ("cnn", "resnet", "effnet")))


TABLES = (
    speeds,
    dqn_against_open_spiel,
    server_memory,
    classroom,
    rebuild_time,
    imagenet_kept,
    growth,
    time_to_accuracy,
)
