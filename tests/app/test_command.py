import importlib.metadata
import json
import re
import signal
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest
from PIL import Image

from tests.photo.pictures import BOARD, drawing
from tests.support import ENV, INTERRUPTIBLE, ROOT, run, tictac
from tictac import api
from tictac.dataset.labels_file import match_rows, read_labels

EVERY_CELL = "\n".join("012345678") + "\n"


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_version_is_the_packages():
    assert tictac("--version").stdout == f"tictac {importlib.metadata.version('tictac')}\n"


def test_a_game_with_a_hint_and_wrong_keys():
    out = tictac("play", "--seed", 0, typed="9\nbanana\n\nh\n" + EVERY_CELL).stdout
    assert out.count("Choose one of 0, 1, 2") == 3 and re.search(r"4: \+0\.\d\d", out)
    assert out.strip().endswith(("The agent wins.", "A draw."))


def test_the_agent_may_start_and_the_end_of_input_leaves_cleanly():
    done = tictac("play", "--agent", "td", "--first", "agent", typed="")
    assert "You are O" in done.stdout and "The agent plays" in done.stdout and not done.stderr


def test_ctrl_c_leaves_cleanly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*INTERRUPTIBLE, "play"], env=ENV, text=True, **pipes) as game:
        assert game.stdout.readline().startswith("You are X")
        while psutil.Process(game.pid).status() == psutil.STATUS_RUNNING:
            time.sleep(0.01)  # Python misses a signal that comes just before it starts to wait for input
        game.send_signal(signal.SIGINT)
        assert game.wait(30) == 0 and not game.stderr.read()


@pytest.mark.parametrize(
    ("arguments", "spared"), [(["--help"], "numpy"), (["play"], "torch"), (["judge", BOARD], "torch")]
)
def test_quick_commands_skip_slow_imports(arguments, spared):
    code = "from tictac.app.cli import main; main()"
    imported = run(sys.executable, "-X", "importtime", "-c", code, *arguments, cwd=ROOT, typed="4\n").stderr.split()
    assert "typer" in imported and spared not in imported


def test_rate_plays_games_and_logs_the_lost_ones_without_overwriting(tmp_path):
    arguments = "rate", "random", "--json", "--games", 1001, "--seed", 0, "--log-losses", tmp_path / "lost.csv"
    (result,) = json_lines(tictac(*arguments))
    assert result["first"]["win"] == pytest.approx(737 / 1260) and result["second"]["beatable"] is True
    assert sum(count for seat in result["played"].values() for count in seat.values()) == 1001
    lost = pd.read_csv(tmp_path / "lost.csv")
    assert lost["seat"].value_counts().to_dict() == {seat: counts["loss"] for seat, counts in result["played"].items()}
    assert "File exists" in tictac(*arguments, check=False).stderr
    assert "A shortest game that it loses moving second" in tictac("rate", "td").stdout


def test_export_then_rate_by_path(tmp_path):
    (tmp_path / "q.csv").write_text(tictac("export", "qlearn", "--format", "q-csv").stdout)
    assert tictac("rate", tmp_path / "q.csv").stdout == tictac("rate", "qlearn").stdout


def test_an_unknown_agent_gets_one_line():
    done = tictac("rate", "best", check=False)
    assert done.returncode == 1 and done.stderr.startswith("error: 'best' is neither a file nor one of random")


def test_judge_goes_on_after_a_bad_input(tmp_path):
    drawing().save(tmp_path / "board.jpg")
    Image.new("RGB", (300, 200), "white").save(tmp_path / "blank.png")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "board.jpg").read_bytes()[:3000])
    (tmp_path / "text.png").write_text("no picture")
    inputs = "cut.jpg", "board.jpg", "text.png", "gone.jpg", "blank.png", "--x/-o-/---", "xxx/ooo/..."
    done = tictac("judge", *inputs, "--json", "--save-to", "out", cwd=tmp_path, check=False)
    assert done.returncode == 1
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == ["cut.jpg", "text.png", "gone.jpg"]
    photo, blank, dashes, impossible = json_lines(done)
    assert (photo["board"], photo["to_move"], photo["verdict"], photo["vision"]["verdict"]) == (BOARD, "X", "X", "X")
    assert 8 in photo["best_moves"] and Image.open(tmp_path / photo["saved"]).size == (900, 700)
    assert (blank["board"], blank["verdict"], blank["best_moves"]) == (None, None, [])
    assert (dashes["board"], dashes["confidence"], impossible["verdict"]) == ("..X.O....", 1, None)


def test_judge_scores_a_folder(tmp_path):
    for name, picture in {"a.PNG": drawing(), "b.png": drawing("." * 9), "c.png": drawing("", cells=1)}.items():
        picture.save(tmp_path / name)
    (tmp_path / "labels.csv").write_text(f"file,board\na.png,{BOARD}\nb.png,X........\nc.png,none\n")
    out = tictac("judge", tmp_path, "--labels", tmp_path / "labels.csv").stdout
    assert "No board found." in out and "b.png shows X........, read as ........." in out
    assert "Boards wholly right: 1 of 2\nOther pictures refused: 1 of 1" in out
    tallies = re.findall(r"ure and right: (\d) of (\d), where the confidences expect (.*)", out)
    right, answers, expected = (sum(map(float, column)) for column in zip(*tallies, strict=True))
    assert (right, answers) == (2, 3) and 2.7 < expected <= 3  # one label is wrong on purpose


def test_labels_as_a_spreadsheet_saves_them(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("\ufeffMy pictures;;\r\n;;\r\nNote;Board ;File\r\n;xo./.x./o..;A.jpg\r\n;;\r\n;None;b.jpg\r\n")
    assert read_labels(path) == {"a.jpg": BOARD, "b.jpg": None}
    path.write_text("file,board\na.jpg,XO\n")
    with pytest.raises(api.InputError, match="line 2: 'XO': a board has 9 cells"):
        read_labels(path)


@pytest.mark.parametrize("later", ["b.jpg,none,\n", 'b.jpg,none,"fine"\n'])
def test_an_unclosed_quote_in_the_labels_is_named(tmp_path, later):
    (path := tmp_path / "labels.csv").write_text(
        f'file,board,note\nc.jpg,none,"two\nlines"\na.jpg,none,"blurred\n{later}'
    )
    with pytest.raises(api.InputError, match="a quote on line 4 is not closed"):
        read_labels(path)


def test_labels_go_by_the_whole_path(tmp_path):
    one, two, table = (tmp_path / name for name in ("day1/IMG_1.png", "day2/IMG_1.png", "labels.csv"))
    files = [str(one), str(two)]
    assert match_rows(files, ["day1/img_1.png"], table) == {str(one): "day1/img_1.png"}
    assert match_rows(files, ["img_1.png"], two.with_name("labels.csv")) == {str(two): "img_1.png"}
    assert match_rows(files, ["c:/users/me/day2/img_1.png"], table) == {str(two): "c:/users/me/day2/img_1.png"}
    assert match_rows(files[:1], ["img_1.png"], table) == {str(one): "img_1.png"}
    with pytest.raises(api.InputError, match="img_1.png may be .*day1.* or .*day2"):
        match_rows(files, ["img_1.png"], table)


def test_the_example_in_the_manual_runs_and_prints_what_it_says():
    code, printed = re.search(
        r"```python\n(.*?)```.*?```text\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S
    ).groups()
    assert len([line for line in code.splitlines() if line]) <= 10
    assert run(sys.executable, "-c", code, cwd=ROOT).stdout == printed


def test_judge_reads_standard_input_and_names_a_bad_line():
    typed = "\ufeffTL,TM,TR,ML,MM,MR,BL,BM,BR,class\r\nx,x,x,x,o,o,o,b,b,positive\r\n\r\nxo.\r\n.X./.O./OXX\r\n"
    done = tictac("judge", "-", "--json", typed=typed, check=False)
    assert [(each["verdict"], each["quickest_moves"], each["moves_to_end"]) for each in json_lines(done)] == [
        ("X", [], 0),
        ("O", [2], 1),
    ]
    assert done.returncode == 1 and "error: line 4: 'xo.': a board has 9 cells" in done.stderr
    assert "O wins at once.\n  Quickest win: 2.\n  Slower wins: 0, 3, 5." in tictac("judge", ".X./.O./OXX").stdout


def test_judge_and_play_on_a_larger_board():
    (result,) = json_lines(tictac("judge", "110022000000", "--board", "3x4x3", "--digits", ".XO", "--json"))
    assert result["quickest_moves"] == [2]
    out = tictac("play", "--board", "3x4x3", "--first", "agent", typed="\n".join(map(str, range(12)))).stdout
    assert out.strip().endswith("The agent wins.")
