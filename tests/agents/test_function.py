import itertools
import random

import numpy as np
import pytest
import torch

from tictac import api
from tictac.agents.user_code.answers import weights_in
from tictac.examiner.entrants import enter

BOARD = "XO..X...O"


def spread(chances):
    return [chances.get(cell, 0) for cell in range(9)]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        *((cell, {3: 1}) for cell in (3, np.int64(3), np.array(3), torch.tensor(3), [3], torch.tensor([3]))),
        *((cells, {3: 1, 6: 1}) for cells in ((3, 6), {3, 6}, range(3, 7, 3), [3, 3, 6], dict.fromkeys([3, 6]))),
        (np.isin(range(9), [3, 6]), {3: 1, 6: 1}),
        ({3: 0.25, np.int8(6): np.float32(0.75), 0: 0}, {3: 0.25, 6: 0.75}),
        (torch.tensor([spread({3: 0.25, 6: 0.75})]), {3: 0.25, 6: 0.75}),
    ],
)
def test_what_an_agent_may_return(answer, expected):
    assert weights_in(answer, BOARD) == spread(expected)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        *((wrong, "the empty cells are") for wrong in (0, 9, -1, 3.0, "3", None, True, [], {}, [3, 4], [[3], [6]])),
        ([1 / 9] * 9, "the empty cells are"),
        ((1, 0), r"not \(row, column\)"),
        ({3: 0.9, 6: 0.5}, "add up to 1, not 1.4"),
        ({3: 1.5, 6: -0.5}, "from 0 to 1"),
        ({3: float("nan")}, "from 0 to 1"),
    ],
)
def test_what_it_may_not(answer, reason):
    with pytest.raises(api.InputError, match=f"on {BOARD} the agent chose .*{reason}"):
        weights_in(answer, BOARD)


def test_the_parameters_say_what_it_is_given():
    def fewest(mine, mask):  # a rule that tells the two planes apart, and rows from columns
        return int(np.where(mask, np.roll(mine.ravel(), 1), -1).argmax())

    def text(board, side):
        return fewest(np.array([mark == side for mark in board]), [mark == "." for mark in board])

    written_otherwise = [
        lambda board: text(board, "XO"[board.count(".") % 2 == 0]),
        lambda obs, side: text(obs, side),
        lambda *both: text(*both),
        lambda obs: fewest(obs["observation"][..., 0], obs["action_mask"]),
        lambda observation, agent: fewest(observation["observation"][..., 0], observation["action_mask"]),
        lambda obs, mask: fewest(obs[..., 0], mask),
        lambda obs, greedy=True: greedy is True and fewest(obs["observation"][..., 0], obs["action_mask"]),
    ]
    for board, side in (("X..O.X.O.", "X"), ("X...O..X.", "O")):
        assert [api.load_player(agent)(board, side) for agent in written_otherwise] == [[text(board, side)]] * 7


def test_a_function_that_picks_at_random_is_not_rated():
    rng, counter = random.Random(0), itertools.count()
    for agent in (
        lambda board, side: rng.choice([0, 8]) if board == "." * 9 else board.index("."),
        lambda board, side: board.rindex(".") if rng.random() < 0.01 else board.index("."),
        lambda board, side: (board.index, board.rindex)[next(counter) % 2]("."),
    ):
        with pytest.raises(api.InputError, match="picks at random.*return all the cells"):
            api.rate(agent)


def test_the_order_of_its_cells_is_no_randomness():
    def shuffled(board, side):
        return random.sample([cell for cell in range(9) if board[cell] == "."], board.count("."))

    assert api.rate(shuffled) == api.rate("random")


OWN, NUMPYS = random.Random(), np.random.default_rng()


@pytest.mark.parametrize("draw", [random.random, OWN.random, np.random.rand, NUMPYS.random, lambda: torch.rand(1)])
def test_exploring_is_noticed_however_seldom_it_happens(draw):
    def agent(strays):
        return lambda board, side: (board.rindex if strays(draw()) else board.index)(".")

    for strays in (lambda number: number < 1e-9, lambda number: number > 1 - 1e-6):
        with pytest.raises(api.InputError, match="picks at random"):
            api.rate(agent(strays))
    assert api.load_player(agent(lambda number: number < 0)).explain("X........").moves[0].chance == 1


def test_an_agent_file_that_picks_at_random_anywhere_gets_no_exact_rating(tmp_path):
    for strays in ("random.random() < 1e-9", "board == '.XO......' and next(calls) % 2"):
        (path := tmp_path / "agent.py").write_text(
            "import itertools, random\ncalls = itertools.count()\n"
            f"def move(board, side): return (board.rindex if {strays} else board.index)('.')"
        )
        entrant = enter(str(path), None, timeout=10)
        assert entrant.rating is None and "picks at random" in entrant.problem
