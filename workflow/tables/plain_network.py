"""Tables about the plain residual network of own/residual.py."""

from tictac.report.comparison import Configuration
from tictac.report.markdown import percent, table
from workflow.tables.sources import measured, over_seeds, study

ACCURACY, BALANCED = "test_residual.accuracy", "test_residual.balanced_accuracy"
QUESTIONS = {"cells": "What a cell holds", "turn": "Whose turn it is", "threats": "A threat", "forks": "A fork"}


def plain_network() -> str:
    def line(board: str, runs: Configuration) -> list[str]:
        metrics = ("train_residual.validation_accuracy", ACCURACY, BALANCED)
        return [board, *(over_seeds(runs, metric) for metric in metrics)]

    boards = {"6×6, 4 in a row": "plain-6x6", "3×3": "plain-3x3"}
    lines = [line(board, runs) for board, name in boards.items() for runs in study(name)]
    return table(["Board", "Validation accuracy", "Test accuracy", "Balanced"], lines)


def plain_probes() -> str:
    scores = measured("plain_probes").pivot(index=["question", "blocks"], columns="network", values="balanced_accuracy")
    depths = scores.index.unique("blocks")

    def cell(question: str, blocks: int) -> str:
        trained, untrained = (scores[network][question, blocks] for network in ("trained", "untrained"))
        return f"{percent(trained, 0)} ({percent(untrained, 0)})"

    lines = [[words, *(cell(question, blocks) for blocks in depths)] for question, words in QUESTIONS.items()]
    return table(["", *(f"Block {blocks}" if blocks else "The reader" for blocks in depths)], lines)


TABLES = (plain_network, plain_probes)
