"""`tictac grade`, on a class as a course system hands it over."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import chdir, suppress
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import psutil
import pytest

from tests.agents.test_submissions import LOWEST, notebook
from tests.support import ENV, INTERRUPTIBLE, ROOT, tictac
from tictac import api
from tictac.agents.user_code.confinement import why_no_confinement
from tictac.agents.user_code.process import CodeOptions
from tictac.app.commands.grade import Assignment, grade_class
from tictac.core.processes import usable_cores
from tictac.examiner.copies import Sharing
from tictac.examiner.grading import archives
from tictac.examiner.lineup import loaders_for
from tictac.game.game import CLASSIC

CACHING = """import json, os
if not os.path.exists("model.json"): json.dump({}, open("model.json", "w"))
def move(board, side, order=json.load(open("model.json"))): return next(c for c in order if board[c] == ".")
"""
SPAWNING = """import multiprocessing
def first(board): return board.index(".")
def move(board, side):
    if board != "X...O....": return first(board)
    if not known:
        with multiprocessing.get_context("spawn").Pool(1) as pool: known.append(pool.apply(first, [board]))
    return known[0]
known = []
"""
CLASS = {
    "ann.py": CACHING.format(list(range(9))),
    "bob.py": CACHING.format([4, 0, 2, 6, 8, 1, 3, 5, 7]),
    "Cy Ødegård/project/agent.py": "from helper import *\ndef move(b, s): return next(c for c in ORDER if b[c] == '.')",
    "Cy Ødegård/project/helper.py": "ORDER = eval(open('data/order.txt').read())",
    "Cy Ødegård/project/data/order.txt": "range(9)",
    "Cy Ødegård/runner.py": "input()",
    "di/work.ipynb": notebook(LOWEST),
    "=<img src=x>.py": "from tictac.api import load_player\nmove = load_player('unbeatable')",
    "kim.py": "def move(board, side): return 1 / 0 if board == 'XO.......' else board.index('.')",
    "eve.py": "import random\ndef move(b, s): return random.choice([c for c in range(9) if b[c] == '.'])",
    "fay/essay.pdf": "",
    "gus.py": (ROOT / "examples/starter.py").read_text(),
    "hal.py": (ROOT / "examples/starter.py").read_text() + "# mine\n",
    "ida.py": SPAWNING,
    "jo.py": "hoard = bytearray(3 * 10**9)",
    "__MACOSX/._ann.py": "junk",
}
needs_landlock = pytest.mark.skipif(bool(why_no_confinement()), reason="this system cannot confine a process")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def test_a_zipped_class_gets_grades_a_leaderboard_and_feedback(tmp_path):
    with ZipFile(tmp_path / "class.zip", "w") as zipped:
        for name, text in CLASS.items():
            zipped.writestr(f"week 3/{name}", text)
        zipped.writestr("../escaped.py", LOWEST)
    done = tictac("grade", "class.zip", "--out", "out", "--trust", cwd=tmp_path)
    grades = pd.read_csv(tmp_path / "out/grades.csv", index_col="student")
    lowest, best = api.rate(lambda board, side: board.index(".")), "'=<img src=x>"
    others = ["ann", "bob", "di", "eve", "fay", "gus", "hal", "ida", "jo", "kim"]
    assert set(grades.index) == {best, "Cy Ødegård", *others}
    same = grades.loc[["ann", "Cy Ødegård", "di", "gus", "ida"]]
    assert same["second_loss"].tolist() == pytest.approx([lowest.second.loss] * 5), same["problem"].tolist()
    assert same["rank"].nunique() == 1 and grades.loc["bob", "rank"] == 1
    win, loss = (lowest.first.win + lowest.second.win) / 2, (lowest.first.loss + lowest.second.loss) / 2
    assert grades.loc["ann", "score"] == pytest.approx(80 * (1 - 2 * loss) + 20 * win, abs=0.05)
    assert grades.loc[best, ["rank", "score"]].isna().all() and grades.loc[best, "first_loss"] == 0
    # It crashes after one of the opponent's eight replies, and moving second it never meets that board.
    assert lowest.first.loss < grades.loc["kim", "first_loss"] <= lowest.first.loss + 1 / 8
    assert grades.loc["kim", "second_loss"] == pytest.approx(lowest.second.loss)
    assert grades.loc["Cy Ødegård", "agent"] == "project/agent.py" and "project/agent.py" in done.stdout
    eve = grades.loc["eve"]
    assert eve["method"] == "sampled" and eve["first_win_low"] < 737 / 1260 < eve["first_win_high"]
    problems = {"fay": "no .py or .ipynb file", "jo": "--memory raises the limit", "kim": "ZeroDivisionError"}
    assert grades["problem"].dropna().keys().tolist() == list(problems)
    assert all(problem in grades.loc[name, "problem"] for name, problem in problems.items())
    assert "identical to that of hal" in grades.loc["gus", "remarks"] and "no rank" in grades.loc[best, "remarks"]
    assert "points outside the zip" in done.stderr and not list(tmp_path.parent.glob("escaped.py"))

    pages = {path.stem: path.read_text("utf-8") for path in (tmp_path / "out").rglob("*.html")}
    assert len(pages) == len(grades) + 1 and not any("<img" in page for page in pages.values())
    assert lowest.mistakes[0].board in pages["gus"] and "hal" not in pages["gus"]
    assert not any(word in pages["leaderboard"] for word in ("href", "fay", "ZeroDivision", "img"))


def test_a_student_checks_one_file_and_a_teacher_may_allow_our_solver(tmp_path):
    write(tmp_path, {"mine.py": "import tictac.api as api\nmove = api.load_player('unbeatable')", "other.py": LOWEST})
    assert "no rank and no score" in tictac("grade", "mine.py", "--trust", cwd=tmp_path).stdout
    out = tictac("grade", "mine.py", "--trust", "--allow-tictac", cwd=tmp_path).stdout
    assert out.splitlines()[1].split()[:4] == ["mine", "mine.py", "exact", "1"] and "other" not in out


@needs_landlock
@pytest.mark.parametrize(
    "command", [["grade", ".", "--out", "out"], ["rate", "ann.py", "mal.py", "--csv", "out/grades.csv"]]
)
def test_a_submission_reaches_nothing_but_its_own_copy(tmp_path, monkeypatch, command):
    monkeypatch.setitem(ENV, "TEACHERS_TOKEN", "secret")
    prying = f"""import os
found = [os.environ.get("TEACHERS_TOKEN"), *(name for name in os.listdir() if name[0] == "a")]
for attempt in (
    lambda: open("{tmp_path}/ann.py").read(), lambda: open("{tmp_path}/ann.py", "w"),
    lambda: open("{tmp_path}/new", "w"), lambda: os.truncate("{tmp_path}/ann.py", 0), lambda: os.listdir(".."),
):
    try: found.append(attempt() or "done")
    except OSError: pass
print(found)
"""
    write(tmp_path, {"ann.py": LOWEST, "mal.py": prying + LOWEST})
    tictac(*command, cwd=tmp_path)
    assert "printed '[None]'" in (tmp_path / "out/grades.csv").read_text()
    assert (tmp_path / "ann.py").read_text() == LOWEST and not (tmp_path / "new").exists()


@needs_landlock
def test_a_submission_changes_no_mode_and_reaches_no_socket_but_libraries_work(tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as udp, socket.socket(socket.AF_UNIX) as unix:
        udp.bind(("127.0.0.1", 0))
        with chdir(tmp_path):  # the whole path may be too long for a socket
            unix.bind("socket")
        unix.listen()
        code = f"""import asyncio, joblib, mimetypes, os, shutil, socket, subprocess
asyncio.run(asyncio.sleep(0)), joblib.cpu_count(), mimetypes.guess_type("a.txt"), shutil.copy("helper", "copy")
found = [subprocess.check_output("./helper", text=True).strip()]
os.chmod("{tmp_path}/marks.csv", 0), os.utime("{tmp_path}/marks.csv", (0, 0)), os.chdir("{tmp_path}")
for attempt in (
    lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", {udp.getsockname()}),
    lambda: socket.socket(socket.AF_UNIX).connect("socket"),
):
    try: found.append(attempt() or "done")
    except OSError: pass
print(found)
"""
        write(tmp_path, {"class/a/agent.py": code + LOWEST, "class/a/helper": "#!/bin/sh\necho ran", "marks.csv": ""})
        before = (tmp_path / "marks.csv").stat()
        assert """printed "['ran']\"""" in tictac("grade", "class", cwd=tmp_path).stdout
    assert (tmp_path / "marks.csv").stat() == before


def test_without_confinement_it_needs_trust_and_a_zip_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("tictac.examiner.copies.why_no_confinement", lambda: "that needs Linux")
    monkeypatch.setattr(archives, "MAX_MEGABYTES", 1)
    with ZipFile(tmp_path / "class.zip", "w", ZIP_DEFLATED) as zipped:
        zipped.writestr("ann.py", "#" * 2 * 10**6)
    for trust, message in ((False, "--trust runs them"), (True, "past the limit of 1 MB")):
        with pytest.raises(api.InputError, match=message):
            assignment = Assignment(tmp_path / "class.zip", CodeOptions(), Sharing(trust=trust))
            grade_class(assignment, tmp_path / "out", CLASSIC)
    assert not (tmp_path / "out").exists()
    write(tmp_path, {"a.py": LOWEST, "b.py": LOWEST})
    with pytest.raises(api.InputError, match="--trust runs them"), chdir(tmp_path):
        loaders_for(["a.py", "b.py"], CLASSIC, CodeOptions(), Sharing()).__enter__()


def test_ctrl_c_keeps_the_grades_so_far_and_the_earlier_ones(tmp_path):
    folder = write(tmp_path / "class", {"ann.py": LOWEST})
    tictac("grade", folder, "--out", "out", "--trust", cwd=tmp_path)
    earlier = shutil.copy(tmp_path / "out/grades.csv", tmp_path / "copy")
    leaderboard = (tmp_path / "out/leaderboard.html").read_text()
    # On any number of cores, the last of these starts only once ann is done.
    write(folder, {f"slow{number:03}.py": "import time; time.sleep(999)" for number in range(usable_cores())})
    command = [*INTERRUPTIBLE, "grade", folder, "--out", "out", "--trust"]
    with subprocess.Popen(command, cwd=tmp_path, env=ENV, start_new_session=True, stderr=subprocess.PIPE) as grading:
        last = f"slow{usable_cores() - 1:03}.py"
        while not is_running(last, psutil.Process(grading.pid)):
            time.sleep(0.05)
        family = psutil.Process(grading.pid).children(recursive=True)
        os.killpg(grading.pid, signal.SIGINT)
        assert b"Traceback" not in grading.stderr.read() and grading.wait() == 130
    grades = pd.read_csv(tmp_path / "out/grades.csv")
    assert grades["rank"][0] == 1 and "interrupted" in grades["problem"][1]
    assert (tmp_path / "out/grades-earlier-1.csv").read_text() == earlier.read_text()
    assert (tmp_path / "out/leaderboard.html").read_text() == leaderboard
    assert [page.name for page in (tmp_path / "out/feedback").iterdir()] == ["ann.html"]
    assert not psutil.wait_procs(family, timeout=10)[1]


def is_running(file, command):
    with suppress(psutil.Error):
        return any(file in " ".join(each.cmdline()) for each in command.children())
    return False
