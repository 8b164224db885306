"""`tictac grade`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from tictac.agents.user_code.confinement import why_no_confinement
from tictac.agents.user_code.process import CodeOptions
from tictac.app.csv_option import INTERRUPTED, keep_earlier_table, require_replaceable_table
from tictac.app.drawing import draw_table
from tictac.core.console import outlast_the_reader, printable
from tictac.core.csv_tables import write_csv
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.whole_files import require_replaceable
from tictac.examiner.copies import sandboxed
from tictac.examiner.entrants import Entrant, enter_all, sampling_for
from tictac.examiner.grading.leaders import RECORD, read_record, write_record
from tictac.examiner.grading.results import GRADE_COLUMNS, Grade, grade_table, is_our_page, write_pages
from tictac.examiner.grading.students import Student, find_students
from tictac.game.game import Game


def grade_class(path: Path, out: Path, *, game: Game, options: CodeOptions, trust: bool) -> None:
    if not exists(path):
        raise InputError(f"{path}: no such folder or zip")
    reason = why_no_confinement()
    if reason and not trust:
        raise InputError(f"the submissions cannot be confined here: {reason}. --trust runs them with your rights")
    require_replaceable_table(out / "grades.csv", GRADE_COLUMNS, "--out")
    require_replaceable("--out", out / "leaderboard.html", is_our_page)
    require_replaceable("--out", out / RECORD, lambda file: bool(read_record(file)))
    outlast_the_reader()
    with TemporaryDirectory(prefix="tictac-", ignore_cleanup_errors=True) as folder:
        scratch, entered = Path(folder).resolve(), list[Entrant]()
        students = find_students(path, scratch / "unpacked", options.convention, spare=out)
        if not students:
            raise InputError(
                f"{path}: holds no submissions; it should have a .py or .ipynb file, a folder or a zip for each student"
            )
        # All are copied before any runs.
        loaders = [
            (each.name, sandboxed(each.source, scratch / str(number), game, options))
            for number, each in enumerate(students)
            if each.source
        ]
        try:
            for _ in enter_all(loaders, sampling_for(options), entered):
                pass
        except KeyboardInterrupt:
            keep_earlier_table(out / "grades.csv")
            _write(students, entered, out)
            raise
        ranked = _write(students, entered, out).dropna(subset="rank")
        write_record(out, path, game, options, dict(zip(ranked["student"], ranked["rank"].tolist(), strict=True)))


def _write(students: list[Student], entered: list[Entrant], out: Path) -> pd.DataFrame:
    by_name, grades = {entrant.name: entrant for entrant in entered}, []
    for student in students:
        name, problem = printable(student.name), INTERRUPTED if student.source else printable(student.remark or "")
        grades.append(Grade(student, by_name.get(name) or Entrant(name, problem=problem)))
    table = grade_table(grades)
    write_csv(out / "grades.csv", table)
    write_pages(grades, table, out)
    print(
        _as_text(table),
        f"\nWrote grades.csv, leaderboard.html and a page for each student in {printable(str(out))}.",
        sep="\n",
    )
    return table


def _as_text(table: pd.DataFrame) -> str:
    rows = [
        [row["student"], row["agent"] if pd.notna(row["agent"]) else ""]
        + (
            ["not rated"]
            if pd.isna(row["rank"])
            else [row["method"], str(row["rank"]), *(f"{row[key]:.1%}" for key in _SHOWN)]
        )
        for row in table.sort_values("rank", kind="stable").to_dict("records")
    ]
    header = ["Student", "File", "Figures", "Rank", "first: win", "loss", "second: win", "loss"]
    problems = [f"{row['student']}: {row['problem']}" for row in table.dropna(subset="problem").to_dict("records")]
    drawn = draw_table(header, rows, names=3)
    return "\n".join([drawn, "", *problems]) if problems else drawn


_SHOWN = ("first_win", "first_loss", "second_win", "second_loss")
