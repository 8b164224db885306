"""Passages about larger boards and other networks."""

from collections.abc import Callable

from tictac.report.markdown import count, percent, table
from workflow.passages.sources import Run, one_run


def larger_boards() -> str:
    def thinker(run: Run) -> str:
        return percent(run["unseen.accuracy"])

    def wins(run: Run) -> str:
        return ", ".join(percent(run[f"qlearn.{seat}.win"], 1) for seat in ("first", "second"))

    def beatable(run: Run) -> str:
        return ", ".join("yes" if run[f"qlearn.{seat}.beatable"] else "no" for seat in ("first", "second"))

    rows: dict[str, Callable[[Run], str]] = {
        "Positions": lambda run: count(run["positions.total"]),
        "Finished": lambda run: count(run["positions.finished"]),
        "Q-learning's wins against random, moving first and second": wins,
        "It can be beaten": beatable,
        "The thinker on unseen classes": thinker,
        "The plain network": lambda run: percent(run["unseen.plain_baseline"], 1),
        "The paper's heuristic": lambda run: percent(run["unseen.heuristic_baseline"], 1),
        "The commonest label": lambda run: percent(run["unseen.commonest_baseline"], 1),
    }
    runs = {name: one_run(name) for name in ("board-3x4", "board-4x4-three", "board-4x4-four")}
    return table(["", *runs], [[title, *map(cell, runs.values())] for title, cell in rows.items()])


def three_by_four() -> str:
    run = one_run("board-3x4")
    cnn, thinker = (percent(run[f"train_{name}.test_accuracy"]) for name in ("cnn", "thinker"))
    selfplay, unbeatable = (count(run[f"{name}.most_games_needed"]) for name in ("selfplay", "unbeatable"))
    return (
        f"On 3×4 by the paper's protocol, the CNN scores {cnn} and the thinker {thinker}. With each of three seeds, "
        f"`selfplay`\nmoves optimally in every position after at most {selfplay} games, and so always wins moving "
        f"first. `unbeatable` reaches\nthe most wins that safe moves allow after at most {unbeatable}."
    )


def small_transformer() -> str:
    accuracy = percent(one_run("vit-small")["train_cnn.test_accuracy"])
    return f"**A transformer can learn the task.** `vit-small` scores {accuracy} by the paper's protocol, in one run."


def own_example() -> str:
    accuracy = percent(one_run("own-example")["train_example.test_accuracy"])
    return f"Unchanged, the example scores {accuracy} on the test images (one run of the experiment `own-example`)."


PASSAGES = (larger_boards, three_by_four, small_transformer, own_example)
