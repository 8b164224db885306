"""From a course system's export to students, their files and their agents. No submission runs here."""

import io
from zipfile import ZipFile

import pandas as pd
import pytest

from tests.support import ROOT
from tictac.agents.user_code.process import CodeOptions
from tictac.api import InputError
from tictac.app.commands.grade import Assignment, _students, list_class
from tictac.core.code_hash import code_hash
from tictac.examiner.copies import Sharing
from tictac.examiner.grading.agent_files import OUR_STARTERS

STARTER = (ROOT / "examples/starter.py").read_text()


def agent(text):
    return f"def move(board, side): return {text!r}"


def zipped(files):
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    """By student: the id, the agent and the text of each file, or else the problem."""

    def read(files, **options):
        (tmp_path / "class.zip").write_bytes(zipped(files))
        scratch = tmp_path / f"scratch-{len(list(tmp_path.iterdir()))}"
        students = _students(Assignment(tmp_path / "class.zip", CodeOptions(), **options), scratch, None)
        return {
            row.student: (row.id, source.agent, {name: file.read_text() for name, file in source.files.items()})
            if source
            else row.problem
            for row, source in students
        }

    return read


ONE, TWO = {"agent.py": agent(1), "table.json": "1"}, {"agent.py": agent(2), "table.json": "2"}


def named(pattern, files):
    return {pattern.format(name): text for name, text in files.items()}


METADATA = """submission_7:
  :submitters:
  - :name: Student One
    :sid: '11'
  :created_at: !ruby/object:ActiveSupport::TimeWithZone {}
submission_8:
  :submitters:
  - :name: Student Two
    :sid: '012'
"""

EXPORTS = {
    "Canvas": (
        {"one_11_500_agent.py": agent(0), "one_11_501_agent-1.py": agent(1), "one_11_502_table.json": "1"}
        | {"two_LATE_12_503_agent.py.txt": agent(2), "two_LATE_12_504_table.json": "2"},
        {"one": "11", "two": "12"},
    ),
    "Moodle": (
        named("Student One_11_assignsubmission_file_/{}", ONE)
        | {"Student Two_12_assignsubmission_file/code.zip": zipped(TWO)},
        {"Student One": "11", "Student Two": "12"},
    ),
    "Blackboard": (
        named("Week 3_s11_attempt_2026-03-01-09-00-00_{}", TWO)
        | named("Week 3_s11_attempt_2026-03-02-09-00-00_{}", ONE)
        | {"Week 3_s11_attempt_2026-03-02-09-00-00.txt": "Name: Student One (s11)\n"}
        | named("Week 3_s12_attempt_2026-03-01-09-00-00_{}", TWO),
        {"Student One": "s11", "s12": "s12"},
    ),
    "Brightspace": (
        named("11-5 - Student One - Mar 1, 2026 926 AM/{}", TWO)
        | named("11-5 - Student One - Mar 1, 2026 115 PM/{}", ONE)
        | named("12-5 - Student Two - Mar 1, 2026 930 AM/{}", TWO),
        {"Student One": "11", "Student Two": "12"},
    ),
    "Gradescope": (
        named("export/submission_7/{}", ONE)
        | named("export/submission_8/{}", TWO)
        | {"export/submission_metadata.yml": METADATA},
        {"Student One": "11", "Student Two": "012"},
    ),
    "GitHub Classroom": (
        named("hw-submissions/hw-one/{}", ONE) | named("hw-submissions/hw-two/{}", TWO),
        {"one": "one", "two": "two"},
    ),
    "a plain folder": (named("one/{}", ONE) | {"two.zip": zipped(TWO)}, {"one": "", "two": ""}),
}


@pytest.mark.parametrize("system", EXPORTS)
def test_each_student_gets_their_latest_files_under_their_own_names(read, system):
    export, ids = EXPORTS[system]
    expected = {name: (id_, "agent.py", files) for (name, id_), files in zip(ids.items(), (ONE, TWO), strict=True)}
    assert read(export) == expected


def test_a_file_reaches_only_its_owner_or_everyone_if_shared(read, tmp_path, capsys):
    export = {"one.py": agent("marks.csv two.zip"), "two.zip": zipped(TWO), "marks.csv": "secret"}
    assert list(read(export)["one"][2]) == ["one.py"]
    assert "left out marks.csv" in capsys.readouterr().err
    (tmp_path / "rules.py").write_text("CELLS = 9")
    students = read(export, sharing=Sharing((tmp_path / "rules.py",)))
    assert [files["rules.py"] for *_, files in students.values()] == ["CELLS = 9"] * 2


def test_whoever_handed_in_anything_has_a_row(read):
    students = read({"one_11_500_essay.pdf": "", "two_12_501_code.zip": "damaged", "three_13_502_agent.py": agent(3)})
    assert "no .py or .ipynb" in students["one"] and "zip" in students["two"] and students["three"][1] == "agent.py"


def test_an_unchanged_starter_is_passed_over_and_two_candidates_are_not_guessed_at(read):
    export = {f"{name}/given.py": agent("the course's own starter") for name in ("one", "two", "three")}
    export |= {"one/mine.py": agent(1), "one/starter.py": STARTER, "two/new.py": agent(2), "two/old.py": agent(0)}
    students = read(export)
    assert (students["one"][1], students["three"][1]) == ("mine.py", "given.py")
    assert "may be in new.py or old.py; name one with --agent-file" in students["two"]
    assert read(export, agent_file="old.py")["two"][1] == "old.py"
    assert tuple(code_hash(ROOT / "examples" / name) for name in ("starter.py", "gomoku_starter.py")) == OUR_STARTERS


def test_the_list_runs_nothing_and_comes_back_corrected(read, tmp_path, capsys):
    export = {"one.py": f"open({str(tmp_path / 'ran')!r}, 'w')\n{agent(1)}", "=two.py": agent(2), "table.json": "2"}
    read(export)
    list_class(Assignment(tmp_path / "class.zip", CodeOptions()))
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert table["student"].tolist() == ["'=two", "one"] and not (tmp_path / "ran").exists()

    table.loc[0, "files"] += " | table.json"
    roster = tmp_path / "roster.csv"
    roster.write_text("My class\n\n" + table.rename(columns=str.title).to_csv(sep=";", index=False))
    assert read(export, roster=roster)["=two"][2] == {"=two.py": agent(2), "table.json": "2"}
    roster.write_text("student,files\n't Student,one.py")
    assert list(read(export, roster=roster)) == ["'t Student"]
    for rows, message in (("a,gone.py", "has no entry gone.py"), ("a,one.py\nb,one.py", "is in two rows")):
        roster.write_text(f"student,files\n{rows}")
        with pytest.raises(InputError, match=message):
            read(export, roster=roster)


def test_names_in_a_zip_without_the_flag_for_utf_8(tmp_path):
    archive = zipped({"Stud??nt.py": agent(1), "other.py": agent(2)}).replace(b"Stud??nt", "Studént".encode())
    (tmp_path / "class.zip").write_bytes(archive)
    students = _students(Assignment(tmp_path / "class.zip", CodeOptions()), tmp_path / "scratch", None)
    assert {student.row.student for student in students} == {"Studént", "other"}
