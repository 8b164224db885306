"""The grades, the leaderboard and the pages of feedback."""

import hashlib
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import pandas as pd

from tictac.core.code_hash import code_hash
from tictac.core.console import printable
from tictac.core.whole_files import write_text
from tictac.examiner import html
from tictac.examiner.entrants import Entrant
from tictac.examiner.grading.students import Student
from tictac.examiner.rating import Rating
from tictac.examiner.table_rows import CHANCES, RATING_COLUMNS, as_row
from tictac.examiner.wording import YES_OR_NO, chance_in_words

GRADE_COLUMNS = ["student", *RATING_COLUMNS, "optimal_moves", "rank", "method", "first_games", "second_games"]
GRADE_COLUMNS += [f"{chance}_{end}" for chance in CHANCES for end in ("low", "high")]
_RANKING = (
    "The ranking is by the fewest losses against random play, and then by the most wins, over both seats. A sampled "
    "figure is an estimate, with its 95% interval, so neighbouring ranks may differ by chance."
)


class Grade(NamedTuple):
    student: Student
    entrant: Entrant

    @property
    def file(self) -> str | None:
        source = self.student.source
        return printable(source.agent.relative_to(source.folder).as_posix()) if source else None


def grade_table(grades: Sequence[Grade]) -> pd.DataFrame:
    """A row for each, in their order."""
    code = [code_hash(grade.student.source.agent) if grade.student.source else None for grade in grades]
    standings = [_standing(grade.entrant.rating) for grade in grades if grade.entrant.rating]
    rows: list[dict[str, Any]] = []
    for grade, own in zip(grades, code, strict=True):
        twins = [
            other.entrant.name
            for other, theirs in zip(grades, code, strict=True)
            if own and theirs == own and other is not grade
        ]
        remarks = [grade.entrant.problem, grade.student.source and grade.student.remark]
        remarks.append(twins and f"its code is identical to that of {', '.join(twins)}")  # type: ignore[arg-type]
        rating = grade.entrant.rating
        rank = 1 + sum(other < _standing(rating) for other in standings) if rating else None
        about = {"student": grade.entrant.name, "agent": grade.file, "rank": rank}
        rows.append(as_row(grade.entrant) | about | {"problem": printable("; ".join(filter(None, remarks))) or None})
    return pd.DataFrame(rows, columns=GRADE_COLUMNS).astype(
        dict.fromkeys(("rank", "first_games", "second_games"), "Int64")
    )


def write_pages(grades: Sequence[Grade], table: pd.DataFrame, out: Path) -> None:
    pages = [_page_name(grade.student.name) for grade in grades]
    for old in set((out / "feedback").glob("*.html")) - {out / "feedback" / name for name in pages}:
        if is_our_page(old):  # of a student who is no longer in the class
            old.unlink()
    for grade, name in zip(grades, pages, strict=True):
        write_text(out / "feedback" / name, html.page(f"Feedback for {grade.entrant.name}", _feedback(grade)))
    rows = [
        _leaderboard_row(grades[index], table["rank"][index], pages[index])
        for index in table.sort_values("rank", kind="stable").index
    ]
    header = [
        "Rank",
        "Student",
        "Wins moving first",
        "Losses",
        "Wins moving second",
        "Losses",
        "Can be beaten",
        "Figures",
    ]
    write_text(out / "leaderboard.html", html.page("Leaderboard", html.table(header, rows) + html.paragraph(_RANKING)))


def is_our_page(path: Path) -> bool:
    with path.open("rb") as file:
        return html.PAGE_MARK.encode() in file.read(200)


def _standing(rating: Rating) -> tuple[float, float]:
    return round(rating.first.loss + rating.second.loss, 9), -round(rating.first.win + rating.second.win, 9)


def _page_name(student: str) -> str:
    """Any other name gets a hash, so that no two students share a page."""
    safe = re.sub(r"[^\w .-]", "_", printable(student))[:60]
    return (
        f"{safe}.html" if safe == student else f"{safe}-{hashlib.sha256(ascii(student).encode()).hexdigest()[:8]}.html"
    )


def _leaderboard_row(grade: Grade, rank: Any, page: str) -> list[str]:
    link, rating = f'<a href="feedback/{quote(page)}">{escape(grade.entrant.name)}</a>', grade.entrant.rating
    if not rating:
        return ["", link, *[""] * 5, "not rated"]
    chances = [chance_in_words(seat, result) for seat in rating.seats().values() for result in ("win", "loss")]
    return [str(rank), link, *chances, YES_OR_NO[rating.beatable], rating.method]


def _feedback(grade: Grade) -> str:
    """It names no classmate, so that it can be handed out."""
    entrant = grade.entrant
    parts = [html.paragraph(f"The file that was graded is {grade.file}.")] if grade.file else []
    if grade.student.source and grade.student.remark:
        parts.append(html.paragraph(f"Note: {printable(grade.student.remark)}."))
    if entrant.problem:
        parts.append(html.paragraph(f"{'Note' if entrant.rating else 'It could not be rated'}: {entrant.problem}."))
    if entrant.rating:
        about = f"These are its results against an opponent that takes any empty cell, on {entrant.rating.game}."
        parts += [
            html.paragraph(f"{about} Cells are numbered from 0, row by row."),
            html.rating_as_html(entrant.rating, 12),
        ]
    return "".join(parts)
