"""`--labels`: the readings of pictures against what they truly show."""

from pathlib import Path

from tictac.app.judging.result import Result
from tictac.core.console import printable
from tictac.dataset.labels_file import match_rows


def score_readings(items: list[str], read: dict[str, Result], truth: dict[str, str | None], table: Path) -> str:
    """A file that could not be read counts as wrong."""
    rows = match_rows(items, truth, table)
    expected = {item: truth[rows[item]] for item in items if item in rows}
    answers = {item: result.board or "none" for item, result in read.items()}
    wrong = [item for item, board in expected.items() if answers.get(item) != (board or "none")]
    lines = [
        f"Wrong: {item} shows {expected[item] or 'none'}, read as {answers.get(item, 'nothing')}" for item in wrong
    ]
    for title, has_board in (("Boards wholly right", True), ("Other pictures refused", False)):
        group = [item for item, board in expected.items() if bool(board) == has_board]
        lines.append(f"{title}: {len(set(group) - set(wrong))} of {len(group)}")
    scored = [read[item] for item in expected if item in read]
    for title, sure in (("Sure", True), ("Unsure", False)):
        results = [result for result in scored if result.sure == sure]
        if results:
            right, promised = sum(each.input not in wrong for each in results), sum(each.confidence for each in results)
            lines.append(f"{title} and right: {right} of {len(results)}, where the confidences expect {promised:.1f}")
    unlabelled = [item for item in items if item not in expected]
    if unlabelled:
        lines.append(f"Not in the labels: {', '.join(unlabelled)}")
    absent = sorted(truth.keys() - set(rows.values()))
    if absent:
        lines.append(f"Labelled but not among the inputs: {', '.join(absent)}")
    return "\n".join(map(printable, lines))
