"""Agents' files as people write them."""

import json
import pickle
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from tictac import api
from tictac.agents.loading import load_player
from tictac.agents.user_code.convention import Convention
from tictac.agents.user_code.process import CodeOptions
from tictac.examiner.entrants import enter
from tictac.examiner.sampled_rating import Sampling

LOWEST = "def move(board, side): return board.index('.')\n"
CS50 = "def minimax(board): return next((i, j) for i in range(3) for j in range(3) if board[i][j] is None)\n"
KAGGLE = """def pick(obs, config):
    assert obs.mark == 2 - obs["board"].count(0) % 2 and config.rows == 3
    return obs.board.index(0)
"""
UNTRAINED = """order = [8, 7, 6, 5, 4, 3, 2, 1, 0]
def train(): order.sort()
def move(board, side): return next(cell for cell in order if board[cell] == ".")
"""
METHOD = """class Bot:
    def __init__(self, side): self.side = side
    def {}(self, board, side): return board.index(".") if side == self.side else None
"""


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]})


@pytest.fixture(scope="module")
def lowest():
    return api.rate(lambda board, side: board.index("."))


@pytest.fixture
def rated(tmp_path):
    def rated(files, seed=0, **convention):
        for name, text in (files := {"mine.py": files} if isinstance(files, str) else files).items():
            (tmp_path / name).write_text(text)
        options = CodeOptions(Convention(**convention), seed=seed)
        return enter("mine", partial(load_player, tmp_path / next(iter(files)), None, options), Sampling(seed, most=24))

    return rated


@pytest.mark.parametrize(
    ("files", "convention"),
    [
        (CS50, {"style": "cs50"}),
        (KAGGLE, {"style": "kaggle"}),
        (LOWEST.replace("move", "choose"), {"function": "choose"}),
        (METHOD.format("move"), {}),
        (METHOD.format("play"), {"function": "Bot.play"}),
        (METHOD.format("__call__"), {"function": "Bot"}),
        ({"mine.ipynb": notebook("%matplotlib inline\n!pip install x", LOWEST, "input()")}, {}),
        ({"mine.ipynb": notebook(UNTRAINED, "%time train()")}, {}),
        ({"mine.ipynb": notebook(UNTRAINED, "%%time\nfor _ in range(1):\n    train()")}, {}),
        ({"mine.ipynb": notebook(UNTRAINED, "if __name__ == '__main__': train()")}, {}),
        ("def agent(obs): return 8\ndef move(board, cell): ...\n" + KAGGLE, {"style": "kaggle"}),
        (LOWEST.replace("return", "return None if __import__('random').random() < 0 else"), {}),
        ({"mine.py": "from agent import move", "agent.py": LOWEST}, {}),
        ({"mine.py": "from tictac import move", "tictac.py": LOWEST}, {}),
        (
            {
                "mine.py": "cells = eval(open('order.txt').read())\n"
                "def move(b, s): return min(c for c in cells if b[c] == '.')",
                "order.txt": "range(9)",
            },
            {},
        ),
        ("RETURNS_VALUES = True\ndef move(boards): return [[-cell for cell in range(9)]] * len(boards)", {}),
        (
            {
                "mine.py": "import memory\ndef move(b, side):\n"
                "    assert memory.sides.setdefault(0, side) == side\n    return b.index('.')",
                "memory.py": "sides = {}",
            },
            {},
        ),
    ],
)
def test_each_way_of_writing_one_agent_gets_its_rating(rated, lowest, files, convention):
    entrant = rated(files, **convention)
    assert entrant.rating == lowest, entrant.problem


@pytest.mark.parametrize(
    ("code", "convention", "advice"),
    [
        (CS50, {}, "it has no function move; --style cs50 would fit it"),
        (CS50.replace("minimax", "move"), {}, "it was given '.........'; --style cs50 --function move would fit it"),
        (KAGGLE.replace("pick", "move"), {}, "it was given '.........' and 'X'; --style kaggle would fit it"),
        (LOWEST, {"style": "cs50"}, "it has no function minimax; --style tictac would fit it"),
        ("def minimax(board): return 4", {"style": "cs50"}, "as (row, column), are (0, 0), (0, 1)"),
        (LOWEST + "input('Your move')", {}, 'under `if __name__ == "__main__":`'),
    ],
)
def test_a_failure_says_what_would_help(rated, code, convention, advice):
    entrant = rated(code, **convention)
    assert entrant.rating is None and advice in entrant.problem


@pytest.mark.parametrize(
    "body",
    [
        "calls.append(board); return (board.index, board.rindex)[len(calls) % 2]('.')",
        # It gives one answer however often it is asked, but not after other questions.
        "calls.append(board); return board.rindex('.') if calls[0].count('.') > 7 else board.index('.')",
        "calls.append(board); assert len(calls) < 6; return board.index('.')",
    ],
)
def test_answers_that_depend_on_earlier_calls_are_sampled_in_whole_games(rated, body):
    entrant = rated(f"calls = []\ndef move(board, side):\n    {body}")
    assert entrant.rating.method == "sampled" and "asked before" in entrant.notes


@pytest.mark.parametrize(
    "draw",
    [
        "random.random()",
        "random.Random().random()",
        "np.random.rand()",
        "np.random.default_rng().random()",
        "torch.rand(1).item()",
        "compiled()",
    ],
)
def test_one_seed_gives_the_same_figures(rated, draw):
    imports = "import torch" if "torch" in draw else "import random, numpy as np"
    if "compiled" in draw:
        imports += ", numba\ncompiled = numba.njit(lambda: np.random.random())"
    code = f"{imports}\ndef move(b, side): return max((c for c in range(9) if b[c] == '.'), key=lambda _: {draw})"
    first = rated(code).rating
    assert first.method == "sampled" and first == rated(code).rating
    assert "torch" in draw or "compiled" in draw or first != rated(code, seed=1).rating


def test_a_new_generator_for_each_answer_is_never_called_exact(rated):
    rarely = "import random\ndef move(b, s): return (b.rindex if random.Random().random() < 1e-9 else b.index)('.')"
    assert rated(rarely).rating.method == "sampled"


def test_an_object_that_its_own_script_pickled_loads(rated, lowest, tmp_path):
    code = """import pickle
class Learner: order = range(8, -1, -1)
if __name__ == "__main__":
    learner = Learner()
    learner.order = range(9)
    pickle.dump(learner, open("learner.pkl", "wb"))
try: learner = pickle.load(open("learner.pkl", "rb"))
except Exception: learner = Learner()
def move(board, side): return next(cell for cell in learner.order if board[cell] == ".")
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert rated(code).rating == lowest


def test_a_cell_that_fails_is_a_remark(rated, lowest):
    entrant = rated({"mine.ipynb": notebook(LOWEST, "1 / 0")})
    assert (entrant.rating, entrant.problem) == (lowest, None) and "ZeroDivisionError" in entrant.remarks[0]


def test_forged_answers_are_refused(rated):
    forge = """import os
def move(board, side):
    os.write(4, b'{"answers": [[[0, 1]]]}\\n')
    __import__("time").sleep(0.2)
    return board.index(".")
"""
    assert "wrote into the pipe" in rated(forge).problem


@pytest.mark.parametrize("name", ["q.pkl", "model.zip", "net.onnx"])
def test_a_binary_file_is_named_for_what_it_is(tmp_path, name):
    (tmp_path / name).write_bytes({"q.pkl": pickle.dumps({}), "model.zip": b"PK\x03\x04\xff"}.get(name, b"\x08\xff"))
    with (
        pytest.raises(api.InputError, match="this is (a pickle|a zip|an ONNX)") as refusal,
        closing(load_player(tmp_path / name)),
    ):
        pass
    assert "UTF-8" not in str(refusal.value)
