"""The Gomocup protocol, both ways."""

import shutil
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from tests.support import run, tictac
from tictac import api
from tictac.agents.loading import load_player
from tictac.agents.user_code.confinement import why_no_confinement
from tictac.agents.user_code.process import CodeOptions
from tictac.game.game import Game
from tictac.matches.referee import play_game

ENGINE = Path(__file__).with_name("engine.py")
WIDE = Game.on_grid(4, 6, 4)
IN_C = r"""#include <stdio.h>
#include <string.h>
int main() {
  char line[99], taken[400] = {0}; int size = 0, x, y;
  while (fgets(line, 99, stdin) && strncmp(line, "END", 3)) {
    if (!strncmp(line, "INFO", 4)) continue;
    if (sscanf(line, "START %d", &size) == 1 || !strncmp(line, "RESTART", 7)) { memset(taken, 0, 400); puts("OK"); }
    else {
      if (sscanf(line, "TURN %d,%d", &x, &y) == 2) taken[y * size + x] = 1;
      if (!strncmp(line, "BOARD", 5))
        while (fgets(line, 99, stdin) && sscanf(line, "%d,%d", &x, &y) == 2) taken[y * size + x] = 1;
      for (x = 0; taken[x]; x++) {}
      taken[x] = 1; printf("%d,%d\n", x % size, x / size);
    }
    fflush(stdout);
  }
}"""


def engine(*habits):
    return f"engine:'{sys.executable}' -S '{ENGINE}' {' '.join(habits)}"


def lowest(board, side):
    return board.index(".")


def answers(*commands, agent=("perfect",), program=("tictac", "engine")):
    return run(*program, *agent, cwd=None, typed="\r\n".join(commands) + "\r\n").stdout.splitlines()


def test_an_engine_is_rated_exactly():
    theirs, the_same_function = api.rate(engine()), api.rate(lowest)
    assert theirs.method == "exact"
    assert theirs.scalars() == the_same_function.scalars()


@pytest.mark.parametrize("habit", ["chatty", "bare-cr", "no-restart", "deaf", "suggests"])
def test_the_habits_of_real_engines_change_no_game(habit):
    function, other = api.load_player(lowest, shape="4x6x4")._player, load_player("ladder-3", WIDE)
    with closing(load_player(engine(habit), WIDE)) as player:
        for opening in ((), (23, 7, 12)):
            assert play_game(player, other, opening, 0)[:3] == play_game(function, other, opening, 0)[:3]


def test_what_an_engine_is_told(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARD", str(tmp_path / "heard"))
    with closing(load_player(engine(), WIDE, CodeOptions(move_time=0.25))) as player:
        play_game(api.load_player(lowest, shape="4x6x4")._player, player, (23, 7, 12), 0)
    heard = [line for line in (tmp_path / "heard").read_text().splitlines() if "time_left" not in line]
    assert heard[1:6] == [
        "RECTSTART 6,4",
        "INFO in_a_row 4",
        "INFO rule 0",
        "INFO timeout_match 0",
        "INFO timeout_turn 250",
    ]
    assert heard[6:12] == ["BOARD", "0,2,2", "1,1,1", "5,3,2", "DONE", "TURN 1,0"]


def test_an_illegal_move_and_a_missing_program_are_named():
    with pytest.raises(api.InputError, match="it chose 0,0, which is no empty cell"):
        api.load_player(engine("illegal"))("X........", "O")
    with pytest.raises(api.InputError, match="no such program"):
        api.load_player("engine:./absent --fast")


@pytest.mark.skipif(bool(why_no_confinement()), reason="this system cannot confine a process")
def test_engines_are_confined_like_files(tmp_path):
    (tmp_path / "secret").touch()
    prying = f"import os\nassert not os.access('secret', 0)\ntry: open({str(tmp_path / 'secret')!r})\n"
    (tmp_path / "prying.py").write_text(f"{prying}except PermissionError: pass\nelse: exit(1)\n{ENGINE.read_text()}")
    shutil.copy(ENGINE, tmp_path)
    agents = "engine:python prying.py", "engine:python engine.py illegal"
    tictac("tournament", *agents, "--board", "4x6x4", "--games", 4, "--save", "out", cwd=tmp_path)
    standings = pd.read_csv(tmp_path / "out/standings.csv")
    assert standings[["agent", "points", "forfeits"]].to_numpy().tolist() == [[agents[0], 4, 0], [agents[1], 0, 4]]


@pytest.mark.skipif(not shutil.which("c++"), reason="it needs a compiler")
def test_a_class_may_hand_in_other_languages(tmp_path):
    (tmp_path / "class/cy").mkdir(parents=True)
    (tmp_path / "class/ann.cpp").write_text(IN_C)
    (tmp_path / "class/bob.cpp").write_text(IN_C.replace("int size", "it size"))
    shutil.copy(ENGINE, tmp_path / "class/cy/pbrain-cy.py")
    tictac("grade", "class", "--out", "out", "--trust", cwd=tmp_path)
    grades = pd.read_csv(tmp_path / "out/grades.csv", index_col="student")
    assert grades.loc[["ann", "cy"], "second_loss"].tolist() == pytest.approx([api.rate(lowest).second.loss] * 2)
    assert grades.loc["bob", "problem"].startswith("it does not compile: bob.cpp:4")


def test_ours_answers_each_command():
    wins_on_the_right = ["BOARD", "0,1,1", "0,0,2", "1,1,1", "1,0,2", "DONE"]
    commands = ["ABOUT", "start 3", "INFO unheard_of 1", *wins_on_the_right, "TAKEBACK 2,1", "", "FLY", "RESTART"]
    about, *rest = answers(
        *commands, "TURN 3,3", "RECTSTART 4,2", "INFO in_a_row 3", "BEGIN", "START 21", "END", "BEGIN"
    )
    assert about.startswith('name="tictac", version="')
    assert rest[:5] == ["OK", "2,1", "OK", "UNKNOWN FLY", "OK"]
    assert [line.split()[0] for line in rest[5:]] == ["ERROR", "OK", rest[7], "ERROR"]
    assert rest[7] in [f"{x},{y}" for x in range(4) for y in range(2)]


def test_another_rule_is_refused_when_a_move_is_asked_for():
    ok, refusal, move = answers("INFO rule 1", "START 3", "BEGIN", "INFO rule 0", "BEGIN", agent=["random"])
    assert (ok, len(move)) == ("OK", 3)
    assert refusal.startswith("ERROR rule 1")


def test_pbrain_plays_gomocups_board_with_the_network():
    stones = [f"{x},19,{owner}" for x, owner in ((19, 1), (0, 2), (18, 1), (2, 2), (17, 1), (4, 2), (16, 1), (6, 2))]
    commands = "START 20", "INFO timeout_turn 50", "BOARD", *stones, "DONE"
    assert answers(*commands, agent=[], program=["pbrain-tictac"]) == ["OK", "15,19"]
