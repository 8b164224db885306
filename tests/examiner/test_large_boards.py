"""The examiner, the command and the environments on boards that are too large for a table."""

import json

import gymnasium
import numpy as np
import pandas as pd
import pytest

from tests.support import tictac
from tictac import api
from tictac.agents.mcts import RolloutPlayer
from tictac.examiner.wording import beatable_in_words
from tictac.game.board import O, X, empty_boards, from_text, outcomes, play
from tictac.game.game import Game

FIRST_FREE = "def move(board, side):\n    return board.index('.')\n"


def first_free(board, side):
    return board.index(".")


def replayed(game, cells):
    board = empty_boards(game)
    for cell in cells:
        board = play(board, np.array([cell]))
    return outcomes(game, board)[0]


def test_a_weak_agent_gets_samples_proved_mistakes_and_a_game_that_beats_it():
    rating, game = api.rate(first_free, shape="3x6x4", seconds=2), Game.on_grid(3, 6, 4)
    assert rating.method == "sampled" and rating.first.intervals["win"][0] < rating.first.win
    assert rating.against_mcts["second"].loss > rating.second.loss
    assert [replayed(game, seat.losing_game) for seat in (rating.first, rating.second)] == [O, X]
    assert rating.test_positions[0].depth == "win in 1" and rating.test_positions[0].thrown_away > 0
    for mistake in rating.mistakes:
        best = api.judge(mistake.board, shape="3x6x4").best_moves
        assert mistake.moves == (first_free(mistake.board, mistake.side),) and mistake.moves[0] not in best
    assert "unknown" not in rating._repr_html_()


def test_a_walk_of_every_defence_is_a_proof_and_an_unfinished_one_is_not():
    lines = Game.on_grid(3, 6, 3).lines

    def most_threats(board, side):
        def worth(cell):
            held = [[board[other] for other in line if other != cell] for line in lines if cell in line]
            return held.count([side] * 2), sum(sorted(marks) == [".", side] for marks in held), len(held)

        return max((cell for cell, mark in enumerate(board) if mark == "."), key=worth)

    proved = api.rate(most_threats, shape="3x6x3").first
    assert (proved.win, proved.beatable, proved.ways_to_beat, proved.games) == (1, False, 0, None)
    unproved = api.rate("perfect", shape="3x6x4", seconds=0.2)
    assert unproved.beatable is None and "no proof" in beatable_in_words(unproved.second)
    assert all(score.kept == score.positions for score in unproved.test_positions)


def test_the_rollout_player_wins_at_once_or_else_blocks():
    player = RolloutPlayer(Game.on_grid(3, 6, 3))
    boards = from_text("XX....OO..........", "OO.........X....X.")
    assert player.act(boards, np.random.default_rng(0)).tolist() == [2, 2]


def test_judge_says_when_its_time_ran_out():
    empty = json.loads(tictac("judge", "--board", "15x15x5", "--seconds", 0.2, "--json", "." * 225, check=False).stdout)
    (empty,) = empty if isinstance(empty, list) else [empty]
    assert empty["verdict"] is None and "ran out" in empty["problem"]
    qubic = api.judge("X...O...".ljust(16, ".") * 3 + "." * 16, shape="qubic", seconds=1)
    assert (qubic.verdict, qubic.quickest_moves, qubic.moves_to_end) == ("X", (48,), 1)


def test_explain_play_and_game_take_large_boards(tmp_path):
    (tmp_path / "mine.py").write_text(FIRST_FREE)
    board = "......" ".XXX.." "OO...." "O....." "......" "......"  # fmt: skip
    assert "win" in tictac("explain", "mine.py", board, "--board", "6x6x4", cwd=tmp_path).stdout
    played = tictac("play", "mine.py", "--board", "6x6x4", typed="14\n15\n16\n17\nq\n", cwd=tmp_path).stdout
    assert "You win" in played
    verdicts = json.loads(tictac("game", "5x5x4", "--json", "--seconds", 3).stdout)
    assert verdicts["solver"] == "draw" and verdicts["positions"] is None and len(verdicts["game"]["lines"]) == 28


def test_a_class_is_graded_and_a_tournament_held(tmp_path):
    (folder := tmp_path / "class").mkdir()
    (folder / "first.py").write_text(FIRST_FREE)
    (folder / "last.py").write_text(FIRST_FREE.replace("index", "rindex"))
    tictac("grade", folder, "--out", tmp_path / "out", "--board", "3x6x4", "--seconds", 0.5, "--trust")
    grades = pd.read_csv(tmp_path / "out/grades.csv")
    assert sorted(grades["student"]) == ["first", "last"] and set(grades["method"]) == {"sampled"}
    tictac("tournament", "first.py", "last.py", "--board", "3x6x4", "--csv", "games.csv", cwd=folder)
    assert pd.read_csv(folder / "games.csv")["games"].tolist() == [50, 50]


@pytest.mark.parametrize("shape", ["20x20x5", "qubic"])
def test_the_environments_play_whole_games(shape):
    env, rng = gymnasium.make("tictac.envs:TicTac-v0", board=shape), np.random.default_rng(0)
    (seen, info), ended = env.reset(seed=0), False
    while not ended:
        seen, reward, ended, _, info = env.step(rng.choice(np.flatnonzero(info["action_mask"])))
    assert abs(reward) == 1 and seen in env.observation_space
    envs = gymnasium.make_vec("tictac.envs:TicTac-v0", num_envs=3, board=shape)
    (_, info), rewards = envs.reset(seed=0), []
    for _ in range(100):
        _, reward, _, _, info = envs.step(info["action_mask"].argmax(axis=1))
        rewards += reward[reward != 0].tolist()
    assert np.mean(rewards) > 0.5  # it fills the first row before random play has a line
