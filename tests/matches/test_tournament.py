"""Real matches, through the command and through Python."""

import json
import subprocess
import time
from collections import Counter

import pandas as pd
import pytest

from tests.support import ENV, ROOT, tictac
from tictac import api
from tictac.game.board import OPEN, outcomes
from tictac.game.game import CLASSIC, Game
from tictac.game.records import Record
from tictac.matches.openings import generate_openings, read_openings

NINE = Game.on_grid(9, 9, 5)
LOWEST = "def move(board, side):\n    return board.index('.')\n"
FILES = {
    "lowest.py": LOWEST,
    "highest.py": LOWEST.replace("index", "rindex"),
    "late.py": "import time\n" + LOWEST.replace("return", "time.sleep(5); return"),
    "crashes.py": LOWEST.replace("'.'", "'?'"),
    "exits.py": "import os\n" + LOWEST.replace("return", "os._exit(0); return"),
    "illegal.py": "def move(board, side):\n    return board.index('X')\n",
    "unloadable.py": "def move(",
}


@pytest.fixture
def folder(tmp_path):
    for name, code in FILES.items():
        (tmp_path / name).write_text(code)
    return tmp_path


def test_openings_differ_repeat_with_the_seed_and_are_open():
    openings = generate_openings(NINE, 30, seed=1)
    boards = [Record(NINE, moves).boards()[-1:] for moves in openings]
    assert len({board.tobytes() for board in boards}) == 30
    assert all(outcomes(NINE, board)[0] == OPEN for board in boards)
    assert generate_openings(NINE, 5, seed=1) == openings[:5] != generate_openings(NINE, 5, seed=2)
    with pytest.raises(api.InputError, match="has only"):
        generate_openings(CLASSIC, 500, seed=0)


@pytest.mark.parametrize(
    "text",
    [
        "e5 f4\nd5 e5 f6\n",
        "\ufeff# mine\r\nE5,F4,,\r\n\r\nd5e5f6\r\n",
        "40 32\n39, 40, 50",
        "0,0, 1,-1\n-1,0, 0,0, 1,1",
    ],
    ids=["plain", "untidy", "numbers", "Gomocup's"],
)
def test_a_file_of_openings(tmp_path, text):
    (tmp_path / "openings").write_bytes(text.encode())
    assert read_openings(tmp_path / "openings", NINE) == [(40, 32), (39, 40, 50)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("e5 f4 a1\na1 f4 e5", "line 2: it repeats line 1"),
        ("e5 e5", "already taken"),
        ("j1", "no cell"),
        ("", "no opening"),
    ],
)
def test_a_bad_file_of_openings(tmp_path, text, message):
    (tmp_path / "openings").write_text(text)
    with pytest.raises(api.InputError, match=message):
        read_openings(tmp_path / "openings", NINE)


def test_every_kind_of_failure_loses_its_game(folder):
    failing = ["late.py", "crashes.py", "exits.py", "illegal.py", "unloadable.py"]
    options = "--board", "9x9x5", "--games", 2, "--move-time", 0.2, "--save", "out", "--trust"
    out = tictac("tournament", *failing, "random", *options, cwd=folder).stdout
    standings = pd.read_csv(folder / "out/standings.csv", index_col="agent")
    assert list(standings.columns[:6]) == ["games", "points", "forfeits", "elo", "elo_low", "elo_high"]
    assert standings.iloc[0].name == "random"
    assert standings.loc["random", ["games", "points", "forfeits"]].tolist() == [10, 10, 0]
    assert standings["forfeits"].sum() == standings["points"].sum() == 30
    assert all(
        words in out for words in ("no answer in 0.2 s", "ValueError", "exited", "the empty cells", "SyntaxError")
    )
    lost_on_time = next(folder.glob("out/games/*late*random*"))
    assert "X forfeited" in api.review(lost_on_time, seconds=0.1).words


def test_a_killed_tournament_goes_on_and_ends_like_an_unbroken_one(folder):
    command = ["tournament", "lowest.py", "ladder-1", "--board", "9x9x5", "--games", "60", "--save"]
    out = tictac(*command, "whole", cwd=folder).stdout
    assert "ladder-1 is better" in out
    games = folder / "killed/games.csv"
    with subprocess.Popen(["tictac", *command, "killed"], cwd=folder, env=ENV) as process:
        while not games.exists() or games.read_text().count("\n") < 4:
            time.sleep(0.005)
        process.kill()
    before = games.read_text()
    games.write_text(before + "games/cut sho")
    tictac(*command, "killed", cwd=folder)
    assert games.read_text().startswith(before.rpartition("\n")[0])
    whole, resumed = (pd.read_csv(folder / name / "games.csv").sort_values("file") for name in ("whole", "killed"))
    assert resumed["moves"].tolist() == whole["moves"].tolist()
    assert set(Counter(whole["opening"]).values()) == {2}
    assert whole["moves"].nunique() == 60

    lost = whole[whole["result"] != "draw"].iloc[0]
    review = json.loads(tictac("review", folder / "whole" / lost["file"], "--json", "--seconds", 1).stdout)
    assert review["loser"] == ("O" if lost["result"] == "first" else "X")
    (folder / "lowest.py").write_text(FILES["highest.py"])
    assert "another version of lowest.py" in tictac(*command, "whole", cwd=folder, check=False).stderr
    assert "holds something else" in tictac(*command, ".", cwd=folder, check=False).stderr


def test_equal_agents_cannot_be_told_apart(folder):
    (folder / "twin.py").write_text(LOWEST)
    out = tictac("tournament", "lowest.py", "twin.py", "--board", "5x5x4", "--games", 20, "--trust", cwd=folder).stdout
    assert "These games cannot tell" in out


def test_a_function_learns_its_board_and_its_time():
    told = set()

    def curious(board, side, in_a_row, cols, seconds=99):
        told.add((in_a_row, cols, seconds))
        return board.index(".")

    for move_time in (None, 3):
        standings = api.tournament([curious, "ladder-3"], shape="4x6x4", games=2, move_time=move_time).standings
    assert told == {(4, 6, 99), (4, 6, 3)}
    assert standings["games"].tolist() == [2, 2]


def test_the_ladder_rises():
    standings = api.tournament([f"ladder-{rung}" for rung in (1, 2, 3, 4)], shape="9x9x5", games=30).standings
    assert standings.index.tolist() == ["ladder-4", "ladder-3", "ladder-2", "ladder-1"]


def test_one_game_played_again_and_again_is_one_sample():
    def uncertain(board, side):  # it cannot be rated exactly, yet always makes the same move
        return __import__("random").Random().choice([board.index(".")])

    seat = api.rate(uncertain, opponent=lambda board, side: board.rindex("."), games=100).first
    assert (seat.win, seat.games, seat.different_games) == (1, 100, 1)
    assert seat.intervals["win"][0] < 0.25


def test_a_class_is_ranked_by_the_ladder_and_then_plays_a_tournament(tmp_path):
    starter = (ROOT / "examples/gomoku_starter.py").read_text()
    blocking = starter.replace('if all(mark in (side, ".") for mark in marks):', 'if len(set(marks) - {"."}) < 2:')
    (tmp_path / "class").mkdir()
    (tmp_path / "class/never blocks.py").write_text(starter)
    (tmp_path / "class/blocks.py").write_text(blocking.replace("marks.count(side)", '(in_a_row - marks.count("."))'))
    options = "--board", "7x7x5", "--seconds", 0.3, "--opponent", "ladder-1", "--trust"
    tictac("grade", "class", "--out", "out", *options, cwd=tmp_path)
    grades = pd.read_csv(tmp_path / "out/grades.csv", index_col="student")
    assert grades["rank"].to_dict() == {"blocks": 1, "never blocks": 2}
    assert grades.loc["blocks", "defence"] > grades.loc["never blocks", "defence"]
    weighed = grades[["ladder_points", "opponent_points", "attack", "defence"]] @ [60, 60, 20, 20] / 1.6
    assert grades["score"].tolist() == pytest.approx(weighed.tolist(), abs=0.051)
    tictac("tournament", "out", "--games", 6, "--save", "final", "--trust", cwd=tmp_path)
    assert pd.read_csv(tmp_path / "final/standings.csv")["agent"].tolist() == ["blocks", "never blocks"]


@pytest.mark.parametrize("seconds", [0, -1, float("nan")])
def test_no_time_at_all_is_refused(seconds):
    with pytest.raises(api.InputError, match="should be above 0"):
        api.judge("." * 225, shape="15x15x5", seconds=seconds)
