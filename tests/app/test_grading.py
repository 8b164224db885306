"""Other people's agents at the command line."""

import json
import subprocess
import time
from contextlib import suppress

import pandas as pd
import psutil
import pytest

from tests.support import ENV, tictac
from tictac import api

LOWEST = "def move(board, side):\n    {}\n    return board.index('.')\n"
AT = "if board == 'XO.......': "
BROKEN = {
    "crashes.py": (LOWEST.format(AT + "1 / 0"), "on XO....... it crashed at line 2: ZeroDivisionError"),
    "hangs.py": (LOWEST.format(AT + "10**10**10"), "on XO....... it timed out"),
    "exits.py": (LOWEST.format(AT + "raise SystemExit"), "on XO....... it exited at line 2"),
    "dies.py": (LOWEST.format(AT + "__import__('os')._exit(3)"), "on XO....... it exited with status 3"),
    "asks.py": (LOWEST.format(AT + "input()"), "on XO....... it crashed at line 2: EOFError"),
    "occupied.py": (LOWEST.format(AT + "return 1"), "on XO....... the agent chose 1; the empty cells are [2,"),
    "syntax.py": ("def move(:\n", "while loading it crashed: SyntaxError"),
    "nameless.py": ("def pick(board, side): ...", "it has no function move; write nameless.py:pick"),
}
RANDOM = LOWEST.format(AT + "return __import__('random').randint(2, 8)")
RATED = {
    "=1+1.py": (LOWEST.format("pass"), ""),
    "prints.py": (LOWEST.format(AT + "print('{thinking')"), "on XO....... it printed '{thinking'"),
    "narrow.py": (LOWEST.format("assert board != '.XO......'"), "in a position that its own games never reach"),
}


@pytest.fixture
def submissions(tmp_path):
    for name, (code, _) in (BROKEN | RATED).items():
        (tmp_path / name).write_text(code)
    (tmp_path / "random.py").write_text(RANDOM)
    return tmp_path


def test_a_class_gets_a_row_each(submissions):
    done = tictac("rate", *BROKEN, *RATED, "perfect", "--csv", "out/grades.csv", "--timeout", 2, cwd=submissions)
    grades = pd.read_csv(submissions / "out/grades.csv").fillna({"problem": ""})
    assert ",".join(grades) == (
        "agent,first_win,first_draw,first_loss,second_win,second_draw,second_loss,beatable,problem"
    )
    assert grades["agent"].tolist() == [*BROKEN, "'=1+1.py", "prints.py", "narrow.py", "perfect"]
    for problem, (_, start) in zip(grades["problem"], (BROKEN | RATED).values(), strict=False):
        assert problem.startswith(start) and problem in done.stdout
    lowest = api.rate(lambda board, side: board.index("."))
    assert grades["first_win"][: len(BROKEN)].isna().all() and grades["beatable"].tolist()[-2:] == [True, False]
    assert grades["second_loss"][len(BROKEN) : -1].tolist() == pytest.approx([lowest.second.loss] * 3)
    assert done.stderr.startswith("note: the files share a folder, so none gets random.py;")
    assert not list(submissions.glob("__pycache__"))


def test_the_table_replaces_no_other_file(submissions):
    done = tictac("rate", "--csv", "crashes.py", "prints.py", cwd=submissions, check=False)
    assert "holds something else" in done.stderr and (submissions / "crashes.py").read_text().startswith("def")
    for _ in range(2):
        assert tictac("rate", "td", "gone.py", "--csv", "g.csv", cwd=submissions, check=False).returncode == 1
    assert "neither a file" in pd.read_csv(submissions / "g.csv")["problem"][1]


def test_a_tournament(submissions):
    out = tictac(
        "tournament", "random", "perfect", "prints.py", "dies.py", "random.py", "--csv", "t.csv", cwd=submissions
    ).stdout
    table = pd.read_csv(submissions / "t.csv")
    games, perfect = table.dropna(subset="second").set_index(["first", "second"]), api.rate("perfect")
    assert len(games) == 12 and games[["first_win", "draw", "second_win"]].sum(axis=1).tolist() == pytest.approx(
        [1] * 12
    )
    assert games.loc[("random", "perfect"), "second_win"] == pytest.approx(perfect.second.win)
    assert table.dropna(subset="problem")["first"].tolist() == ["prints.py", "dies.py", "random.py"]
    assert games["method"].value_counts().to_dict() == {"exact": 6, "sampled": 6}
    assert out.split("points a game")[1].splitlines()[1].split()[0] == "perfect"


def test_one_agent_with_its_mistakes_and_a_helper_beside_it(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class/helper.py").write_text(LOWEST.format("pass"))
    (tmp_path / "class/mine.py").write_text("from helper import move as pick")
    rating = json.loads(tictac("rate", "class/mine.py:pick", "--json", "--board", "3x4x3", cwd=tmp_path).stdout)
    assert rating["optimal_moves"] is None and len(rating["mistakes"][0]["board"]) == 12
    out = tictac("rate", "class/helper.py", "--mistakes", 1, cwd=tmp_path).stdout
    assert out.count("it throws away the") == 1 and "A shortest game that it loses" in out


def test_a_random_function_can_still_be_sampled_and_played(submissions):
    assert "Sampled, against random" in tictac("rate", "random.py", cwd=submissions).stdout
    result = json.loads(tictac("rate", "random.py", "--games", 100, "--json", cwd=submissions).stdout)
    assert result["method"] == "sampled" and sum(result["played"]["first"].values()) == 50
    out = tictac("play", "random.py", "--first", "agent", typed="w\n1\nw\n", cwd=submissions).stdout
    assert "Before its last move" in out and "There is no telling" in out


def test_a_hung_agent_does_not_outlive_a_killed_command(tmp_path):
    (tmp_path / "slow.py").write_text(LOWEST.format("open('started', 'w'); __import__('time').sleep(999)"))
    with subprocess.Popen(["tictac", "rate", "slow.py", "--timeout", "999"], cwd=tmp_path, env=ENV) as command:
        while not (tmp_path / "started").exists():
            assert command.poll() is None
            time.sleep(0.05)
        family = psutil.Process(command.pid).children(recursive=True)
        command.kill()
    assert all(map(ends_soon, family))


@pytest.mark.parametrize("then", ["time.sleep(999)", "os._exit(3)"], ids=["hangs", "crashes"])
def test_no_child_of_an_agent_is_left_behind(tmp_path, then):
    (tmp_path / "parent.py").write_text(
        "import os, subprocess, time\nchild = subprocess.Popen(['sleep', '999'], start_new_session=True)\n"
        f"print(child.pid, file=open('new', 'w'), flush=True)\nos.rename('new', 'pid')\n{then}"
    )
    with subprocess.Popen(["tictac", "rate", "parent.py"], cwd=tmp_path, env=ENV) as command:
        while not (tmp_path / "pid").exists():
            time.sleep(0.02)
        command.kill() if "sleep" in then else command.wait()
    with suppress(psutil.NoSuchProcess):
        assert ends_soon(psutil.Process(int((tmp_path / "pid").read_text())))


def ends_soon(process):
    deadline = time.monotonic() + 10
    with suppress(psutil.NoSuchProcess):
        while process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.02)
    return True


def test_explain():
    out = tictac("explain", "td", "X.O...O.X").stdout
    assert out.count("* +0.50") == 4 and "Never learned" in out and "may throw away the win" in out
    explanation = json.loads(tictac("explain", "perfect", "-X-/-O-/OXX", "--json").stdout)
    assert [move["cell"] for move in explanation["moves"] if move["chance"]] == explanation["quickest_moves"] == [2]


def test_someone_elses_table_gets_lines_that_work(tmp_path):
    (tmp_path / "q.json").write_text(json.dumps({"X........": {"4": 1.0}}))
    error = tictac("rate", "q.json", cwd=tmp_path, check=False).stderr
    code = "\n".join(line[4:] for line in error.splitlines() if line.startswith("    "))
    code = code.replace("table = ...", "import json; table = json.load(open('q.json'))")
    (tmp_path / "my_agent.py").write_text(code.replace("cell: ...", "cell: table.get(board, {}).get(str(cell), 0)"))
    moves = json.loads(tictac("explain", "my_agent.py", "X........", "--json", cwd=tmp_path).stdout)["moves"]
    assert [move["cell"] for move in moves if move["chance"]] == [4]
