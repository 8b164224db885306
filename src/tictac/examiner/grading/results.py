"""The grades, the leaderboard and the pages of feedback."""

import hashlib
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from tictac.agents.ladder import LADDER
from tictac.core.code_hash import code_hash
from tictac.core.console import printable
from tictac.core.whole_files import write_text
from tictac.examiner import html
from tictac.examiner.entrants import Entrant
from tictac.examiner.grading.students import Student
from tictac.examiner.rating import Rating
from tictac.examiner.table_rows import CHANCES, RATING_COLUMNS, STRENGTH_COLUMNS, as_row, strengths
from tictac.examiner.wording import YES_OR_NO, chance_in_words
from tictac.game.cell_names import has_coordinates

GRADE_COLUMNS = ["student", *RATING_COLUMNS, "optimal_moves", "rank", "method", "first_games", "second_games"]
GRADE_COLUMNS += [f"{chance}_{end}" for chance in CHANCES for end in ("low", "high")]
GRADE_COLUMNS += ["id", "score", "remarks", *STRENGTH_COLUMNS, *(f"{name}_points".replace("-", "_") for name in LADDER)]
_WEIGHTS = {"ladder_points": 60, "attack": 20, "defence": 20, "opponent_points": 60}  # in a large board's score
_RANKING = (
    "The ranking is by the fewest losses against {}, and then by the most wins, over both seats. A sampled "
    "figure is an estimate, with its 95% interval, so neighbouring ranks may differ by chance."
)
_RANKING_ON_A_LARGE_BOARD = (
    "The ranking weighs the points against fixed opponents, and the right moves in test positions of attack and of "
    "defence. These are samples, so neighbouring ranks may differ by chance."
)


class Grade(NamedTuple):
    student: Student
    entrant: Entrant
    is_eligible: bool = True  # for a rank and a score

    @property
    def counted(self) -> Rating | None:
        return self.entrant.rating if self.is_eligible else None

    @property
    def remarks(self) -> list[str]:
        """Those that name no classmate."""
        remarks = [*map(printable, self.student.row.remarks), *self.entrant.remarks]
        if not self.is_eligible:
            remarks.append("it gets no rank and no score, since it asked tictac's own agents or solver")
        return remarks


def score(rating: Rating) -> float:
    """Out of 100. On a small board not losing earns up to 80, of which random play gets little, and winning 20."""
    if rating.ladder:  # on a large one, any agent at all beats random play
        shares = strengths(rating)
        return round(
            100 * sum(_WEIGHTS[key] * shares[key] for key in shares) / sum(map(_WEIGHTS.__getitem__, shares)), 1
        )
    win, loss = (rating.first.win + rating.second.win) / 2, (rating.first.loss + rating.second.loss) / 2
    return round(80 * max(0, 1 - 2 * loss) + 20 * win, 1)


def grade_table(grades: Sequence[Grade]) -> pd.DataFrame:
    """A row for each, in their order."""
    code = [_hash_of_its_agent(grade.student) for grade in grades]
    standings = [_standing(grade.counted) for grade in grades if grade.counted]
    rows = []
    for grade, own in zip(grades, code, strict=True):
        row: dict[str, Any] = as_row(grade.entrant) | {"student": grade.entrant.name, "problem": grade.entrant.problem}
        row |= {"id": printable(grade.student.row.id), "agent": printable(grade.student.row.agent or "") or None}
        if grade.counted:
            row["rank"] = 1 + sum(other < _standing(grade.counted) for other in standings)
            row["score"] = score(grade.counted)
        alike = [other for other, theirs in zip(grades, code, strict=True) if own and theirs == own]
        twins, remarks = [other.entrant.name for other in alike if other is not grade], grade.remarks
        if twins:
            remarks.append(f"its code is identical to that of {', '.join(twins)}")
        rows.append(row | {"remarks": "; ".join(remarks) or None})
    whole_numbers = dict.fromkeys(("rank", "first_games", "second_games"), "Int64")
    return pd.DataFrame(rows, columns=GRADE_COLUMNS).astype(whole_numbers)


def write_feedback(grades: Sequence[Grade], out: Path) -> None:
    for grade in grades:
        page = html.page(f"Feedback for {grade.entrant.name}", _feedback(grade))
        write_text(out / "feedback" / _page_name(grade.student.row.student), page)


def remove_other_feedback(grades: Sequence[Grade], out: Path) -> None:
    """That of students who are no longer in the class."""
    current = {_page_name(grade.student.row.student) for grade in grades}
    for page in (out / "feedback").glob("*.html"):
        if page.name not in current and is_our_page(page):
            page.unlink()


def write_leaderboard(grades: Sequence[Grade], table: pd.DataFrame, out: Path) -> None:
    """It can be published: it has only those with a rank, and no failure, score or link."""
    rows, header, ranking = [], ["Rank", "Student"], ""
    for index, rank in table["rank"].dropna().sort_values(kind="stable").items():
        entrant = grades[int(str(index))].entrant
        assert entrant.rating
        figures, ranking = _public_figures(entrant.rating)
        header = ["Rank", "Student", *(name for name, _ in figures)]
        rows.append([str(rank), escape(entrant.name), *(figure for _, figure in figures)])
    body = html.table(header, rows) + html.paragraph(ranking)
    write_text(out / "leaderboard.html", html.page("Leaderboard", body))


def _public_figures(rating: Rating) -> tuple[list[tuple[str, str]], str]:
    """Each with its heading; and how agents are ranked by them."""
    if rating.ladder:
        shares = strengths(rating)
        columns = [column for column in STRENGTH_COLUMNS if column != "opponent_points" or rating.opponent]
        figures = [
            (key.replace("_", " ").capitalize(), f"{shares[key]:.1%}" if key in shares else "") for key in columns
        ]
        return figures, _RANKING_ON_A_LARGE_BOARD
    figures = []
    for name, seat in rating.seats().items():
        figures += [(f"Wins moving {name}", chance_in_words(seat, "win")), ("Losses", chance_in_words(seat, "loss"))]
    figures += [("Can be beaten", YES_OR_NO[rating.beatable]), ("Figures", rating.method)]
    return figures, _RANKING.format(rating.opponent.opponent if rating.opponent else "random play")


def is_our_page(path: Path) -> bool:
    with path.open("rb") as file:
        return html.PAGE_MARK.encode() in file.read(200)


def _hash_of_its_agent(student: Student) -> str | None:
    return code_hash(student.source.files[student.source.agent]) if student.source else None


def _standing(rating: Rating) -> tuple[float, float]:
    if rating.ladder:
        return -score(rating), 0
    return round(rating.first.loss + rating.second.loss, 9), -round(rating.first.win + rating.second.win, 9)


def _page_name(student: str) -> str:
    """Any other name gets a hash, so that no two students share a page."""
    safe = re.sub(r"[^\w .-]", "_", printable(student))[:60]
    if safe == student:
        return f"{safe}.html"
    return f"{safe}-{hashlib.sha256(ascii(student).encode()).hexdigest()[:8]}.html"


def _feedback(grade: Grade) -> str:
    """It names no classmate, so that it can be handed out."""
    entrant, sentences = grade.entrant, []
    if grade.student.source:
        sentences.append(f"The file that was graded is {printable(grade.student.source.agent)}.")
    if grade.counted:
        sentences.append(f"Its score is {score(grade.counted):g} out of 100.")
    if entrant.problem:
        sentences.append(f"{'It failed' if entrant.rating else 'It could not be rated'}: {entrant.problem}.")
    sentences += [f"Note: {remark}." for remark in grade.remarks]
    if not entrant.rating:
        return "".join(map(html.paragraph, sentences))
    sentences.append(f"These are its results on {entrant.rating.game}. The opponent random takes any empty cell.")
    if entrant.rating.ladder:
        sentences.append("The four opponents of the ladder rise in strength, and you can play each under its name.")
    if not has_coordinates(entrant.rating.game):
        sentences.append("Cells are numbered from 0, row by row.")
    return "".join(map(html.paragraph, sentences)) + html.rating_as_html(entrant.rating, 12)
