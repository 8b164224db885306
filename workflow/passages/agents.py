"""Passages about the learners that play."""

from tictac.report.markdown import count, table
from workflow.passages.sources import over_seeds, span, study


def qlearn_seeds() -> str:
    (runs,) = study("qlearn-seeds")
    columns = {
        "Wins against random": "qlearn.mean_win",
        "Can be beaten moving first": "qlearn.first.beatable",
        "Moving second": "qlearn.second.beatable",
    }
    return table(list(columns), [[over_seeds(runs, metric) for metric in columns.values()]])


def dqn_studies() -> str:
    def row(name: str, board: str) -> list[str]:
        (runs,), seats = study(name), ("dqn.first", "dqn.second")
        return [
            name,
            board,
            str(len(runs.runs)),
            *(span(runs, f"{seat}.win") for seat in seats),
            *(span(runs, f"{seat}.ways_to_beat", count) for seat in seats),
            span(runs, "dqn.optimal_moves") if runs.values("dqn.optimal_moves") else "not counted",
        ]

    boards = {"dqn-seeds": "3×3", "dqn-3x4": "3×4", "dqn-4x4-three": "4×4, three", "dqn-4x4-four": "4×4, four"}
    header = ["Name", "Board", "Seeds", "Wins against random, moving first", "Second"]
    header += ["Ways to beat it, moving first", "Second", "Optimal moves"]
    return table(header, [row(*each) for each in boards.items()])


PASSAGES = (qlearn_seeds, dqn_studies)
