"""`tictac grade`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pandas as pd

from tictac.agents.user_code.process import CodeOptions
from tictac.app.csv_option import INTERRUPTED, keep_earlier_table, require_replaceable_table
from tictac.core.console import outlast_the_reader, printable
from tictac.core.csv_tables import as_csv, write_csv
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.whole_files import require_replaceable
from tictac.examiner.copies import NOTHING_SHARED, Sharing, sandboxed
from tictac.examiner.drawing import draw_table
from tictac.examiner.entrants import Entrant, enter_all, opponent_named, sampling_for
from tictac.examiner.grading import results, roster
from tictac.examiner.grading.archives import Unpacker
from tictac.examiner.grading.leaders import RECORD, read_record, write_record
from tictac.examiner.grading.results import Grade
from tictac.examiner.grading.students import Student, prepare_students
from tictac.examiner.text import rating_as_text
from tictac.game.game import Game
from tictac.matches.runner import Contestant

_SHOWN = {"first_win": "first: win", "first_loss": "loss", "second_win": "second: win", "second_loss": "loss"}
_SHOWN_ON_A_LARGE_BOARD = {"ladder_points": "ladder", "attack": "attack", "defence": "defence"}


class Assignment(NamedTuple):
    """What the teacher says about a hand-in."""

    path: Path
    options: CodeOptions
    sharing: Sharing = NOTHING_SHARED
    roster: Path | None = None
    agent_file: str | None = None
    allows_tictac: bool = False  # whether an agent may ask our agents or our solver
    opponent: str | None = None  # in the place of random play


def list_class(assignment: Assignment) -> None:
    with TemporaryDirectory(prefix="tictac-") as scratch:
        students = _students(assignment, Path(scratch).resolve(), out=None)
    sys.stdout.write(as_csv(roster.as_table([student.row for student in students])))


def grade_class(assignment: Assignment, out: Path | None, game: Game) -> None:
    """Without `out` there may be one student only, whose result is printed."""
    assignment.sharing.require_possible()
    if out:
        require_replaceable_table(out / "grades.csv", results.GRADE_COLUMNS, "--out")
        require_replaceable("--out", out / "leaderboard.html", results.is_our_page)
        require_replaceable("--out", out / RECORD, lambda file: bool(read_record(file)))
    opponent = opponent_named(assignment.opponent, game, assignment.options)
    outlast_the_reader()
    with TemporaryDirectory(prefix="tictac-", ignore_cleanup_errors=True) as folder:
        scratch, entered = Path(folder).resolve(), list[Entrant]()
        students = _students(assignment, scratch / "unpacked", out)
        if len(students) > 1 and not out:
            raise InputError(
                f"{assignment.path} has {len(students)} students; name a folder for their grades with --out"
            )
        # All are copied before any runs.
        options = assignment.options._replace(forfeits=True)
        loaders = [
            Contestant(student.row.student, sandboxed(student.source, scratch / str(number), game, options))
            for number, student in enumerate(students)
            if student.source
        ]
        try:
            for _ in enter_all(loaders, sampling_for(options), entered, opponent):
                pass
        except KeyboardInterrupt:
            if out:
                _keep_what_is_done(_grades(students, entered, assignment), out)
            raise
        grades = _grades(students, entered, assignment)
        table = results.grade_table(grades)
        print(_as_text(table))
        if not out:
            rating = grades[0].entrant.rating
            if rating:
                print(f"\n{rating_as_text(rating)}")
            return
        write_csv(out / "grades.csv", table)
        results.write_feedback(grades, out)
        results.remove_other_feedback(grades, out)
        results.write_leaderboard(grades, table, out)
        ranks = table.dropna(subset="rank").set_index("student")["rank"].astype(int).to_dict()
        rows = [student.row for student in students]
        write_record(out, assignment.path, game, assignment.options, ranks, rows, assignment.sharing.shared)
        print(f"\nWrote grades.csv, leaderboard.html and a page for each student in {printable(str(out))}.")


def _students(assignment: Assignment, scratch: Path, out: Path | None) -> list[Student]:
    path, convention, shared = assignment.path, assignment.options.convention, assignment.sharing.shared
    if not exists(path):
        raise InputError(f"{path}: no such folder, zip or file")
    unpacker = Unpacker()
    teachers = [each.resolve() for each in (out, assignment.roster, *shared) if each]
    hand_in = roster.open_hand_in(path, scratch / "class", unpacker, convention, spare=teachers)
    rows = roster.read_roster(assignment.roster, hand_in) if assignment.roster else roster.find_students(hand_in)
    if not rows:
        raise InputError(
            f"{path}: holds no submissions; it should have a .py or .ipynb file, a folder or a zip for each student"
        )
    roster.name_what_is_left_out(hand_in, rows)
    return prepare_students(
        hand_in,
        rows,
        unpacker=unpacker,
        scratch=scratch,
        convention=convention,
        shared=shared,
        agent_file=assignment.agent_file,
    )


def _grades(students: list[Student], entered: list[Entrant], assignment: Assignment) -> list[Grade]:
    by_name, grades = {entrant.name: entrant for entrant in entered}, []
    for student in students:
        name = printable(student.row.student)
        entrant = by_name.get(name) or Entrant(name, problem=printable(student.row.problem or INTERRUPTED))
        grades.append(Grade(student, entrant, is_eligible=assignment.allows_tictac or not entrant.asked_tictac))
    return grades


def _keep_what_is_done(grades: list[Grade], out: Path) -> None:
    """Half a class has no ranking, so the leaderboard and the pages of the others stay as they were."""
    keep_earlier_table(out / "grades.csv")
    table = results.grade_table(grades)
    write_csv(out / "grades.csv", table)
    results.write_feedback([grade for grade in grades if grade.entrant.problem != INTERRUPTED], out)
    print(_as_text(table), f"\nWrote the grades so far in {printable(str(out))}.", sep="\n")


def _as_text(table: pd.DataFrame) -> str:
    rows, shown = [], _SHOWN
    if table["ladder_points"].notna().any():
        shown = _SHOWN_ON_A_LARGE_BOARD | (
            {"opponent_points": "opponent"} if table["opponent_points"].notna().any() else {}
        )
    for row in table.sort_values("rank", kind="stable").to_dict("records"):
        line = [row["student"], row["agent"] if pd.notna(row["agent"]) else ""]
        if pd.isna(row["method"]):
            rows.append([*line, "not rated"])
            continue
        marks = ["", ""] if pd.isna(row["rank"]) else [str(row["rank"]), f"{row['score']:.1f}"]
        rows.append([*line, row["method"], *marks, *("" if pd.isna(row[key]) else f"{row[key]:.1%}" for key in shown)])
    header = ["Student", "File", "Figures", "Rank", "Score", *shown.values()]
    sections = [draw_table(header, rows, names=3)]
    for column, title in (("problem", "Problems"), ("remarks", "Remarks")):
        lines = [f"  {row['student']}: {row[column]}" for row in table.dropna(subset=column).to_dict("records")]
        if lines:
            sections.append("\n".join([title, *lines]))
    return "\n\n".join(sections)
