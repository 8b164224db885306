import itertools
import random
from functools import partial

import numpy as np
import pytest
import torch

from tictac import api
from tictac.agents.loading import load_player
from tictac.agents.user_code.answers import weights_in
from tictac.agents.user_code.function import FunctionPlayer
from tictac.examiner.assessment import assess
from tictac.examiner.entrants import enter
from tictac.examiner.sampled_rating import Sampling
from tictac.game.game import CLASSIC

BOARD, FEW = "XO..X...O", Sampling(most=12)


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
    assert weights_in(answer, BOARD) == expected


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


def test_a_function_that_picks_at_random_gets_no_exact_rating():
    rng, counter = random.Random(0), itertools.count()
    for agent in (
        lambda board, side: rng.choice([0, 8]) if board == "." * 9 else board.index("."),
        lambda board, side: board.rindex(".") if rng.random() < 0.01 else board.index("."),
        lambda board, side: (board.index, board.rindex)[next(counter) % 2]("."),
    ):
        assert assess(FunctionPlayer(CLASSIC, agent), FEW).rating.method == "sampled"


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
        assert "picks at random" in assess(FunctionPlayer(CLASSIC, agent(strays)), FEW).why_sampled
    assert api.load_player(agent(lambda number: number < 0)).explain("X........").moves[0].chance == 1


def test_an_agent_file_that_picks_at_random_anywhere_gets_no_exact_rating(tmp_path):
    for strays in ("random.random() < 1e-9", "board == '.XO......' and next(calls) % 2"):
        (path := tmp_path / "agent.py").write_text(
            "import itertools, random\ncalls = itertools.count()\n"
            f"def move(board, side): return (board.rindex if {strays} else board.index)('.')"
        )
        entrant = enter("mine", partial(load_player, path), FEW)
        assert entrant.rating.method == "sampled" and "picks at random" in entrant.notes


def test_a_sampled_ratings_intervals_hold_the_exact_chances():
    def cells(board, side):
        return [4] if board[4] == "." else [cell for cell in range(9) if board[cell] == "."]

    rng, exact = random.Random(0), api.rate(cells)
    sampled = api.rate(lambda board, side: rng.choice(cells(board, side)))
    assert (exact.method, sampled.method, sampled.first.games, sampled.first.ways_to_beat) == (
        "exact",
        "sampled",
        400,
        None,
    )
    for name, seat in sampled.seats().items():
        assert all(low <= getattr(exact.seats()[name], key) <= high for key, (low, high) in seat.intervals.items())
    truth = {mistake.board: mistake for mistake in exact.mistakes}
    assert all(set(each.moves) <= set(truth[each.board].moves) for each in sampled.mistakes) and sampled.mistakes
    assert sampled.optimal_moves == pytest.approx(exact.optimal_moves, abs=0.05) and sampled.second.beatable
    assert api.rate("perfect", games=20).beatable is None  # not found is not proved


def test_batches_action_values_and_images():
    order, sizes = np.array([3, 1, 3, 1, 9, 1, 3, 1, 3.5]), []

    def batched(observations):
        sizes.append(len(observations["observation"]))
        return (observations["action_mask"] * (order + np.arange(9) / 100)).argmax(axis=1)

    def one(board, side):
        return max((cell for cell in range(9) if board[cell] == "."), key=lambda cell: (order[cell], cell))

    assert api.rate(batched) == api.rate(one) == api.rate(lambda b, s: list(map(one, b, s)), batch=True)
    assert max(sizes) > 1000 and api.load_player(batched).choose([".........", "....X...."]) == [[4], [8]]
    explanation = api.load_player(lambda board: order, returns_values=True).explain("....X...O")
    assert [(move.cell, move.value) for move in explanation.moves if move.chance] == [(0, 3), (2, 3), (6, 3)]
    assert explanation._repr_html_().count("+3.00") == 3

    seen = []
    rating = api.rate(lambda image, mask: seen.append(image) or mask.argmax(), image_size=36, games=5)
    assert rating.method == "sampled" and {(image.shape, image.dtype.name) for image in seen} == {
        ((36, 36, 1), "uint8")
    }


def test_a_chosen_opponent_and_a_tournament():
    def lowest(board, side):
        return board.index(".")

    rating, held = api.rate("perfect", opponent=lowest), api.tournament(["perfect", lowest, "random"])
    pairs = held.pairs.set_index(["first", "second"])
    assert rating.second.win == pairs.loc[("lowest", "perfect"), "second_win"] > 0.9 and not rating.beatable
    assert pairs.loc[("random", "lowest"), "first_win"] == pytest.approx(api.rate(lowest).second.loss)
    assert held.standings.index[0] == "perfect"
