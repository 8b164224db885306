import numpy as np
import pytest

from tictac import api
from tictac.agents.player import RandomPlayer
from tictac.examiner.limits import most_wins
from tictac.examiner.rating import rate_player
from tictac.examiner.sampled_games import play_games
from tictac.game.board import O, X
from tictac.game.game import CLASSIC


def chances(seat):
    return seat.win, seat.draw, seat.loss


def test_random_play():
    rating = api.rate("random")
    assert chances(rating.first) == pytest.approx((737 / 1260, 8 / 63, 121 / 420))
    assert chances(rating.second) == pytest.approx((121 / 420, 8 / 63, 737 / 1260))
    assert (len(rating.first.losing_game), len(rating.second.losing_game)) == (6, 5)


@pytest.mark.parametrize(("safe", "second"), [(False, (887 / 945, 43 / 945, 1 / 63)), (True, (866 / 945, 79 / 945, 0))])
def test_the_limits_of_the_game(safe, second):
    rating = rate_player(most_wins(CLASSIC, safe))
    assert chances(rating.first) == pytest.approx((191 / 192, 1 / 192, 0))
    assert chances(rating.second) == pytest.approx(second) and rating.second.beatable != safe


@pytest.mark.parametrize("name", ["minimax", "perfect", "selfplay", "unbeatable", "vision", "dqn"])
def test_the_shipped_agents_that_cannot_be_beaten(name):
    rating = api.rate(name)
    assert not rating.first.beatable and not rating.second.beatable
    if name == "unbeatable":
        assert (rating.first.win, rating.second.win) == pytest.approx((191 / 192, 866 / 945))
    else:
        assert rating.optimal_moves == 1


def test_a_losing_game_is_one_that_the_agent_would_play_and_lose():
    agent, board = api.load_player("td"), ["."] * 9
    for turn, cell in enumerate(api.rate(agent).second.losing_game):
        assert turn % 2 == 0 or cell in agent("".join(board), "O")
        board[cell] = "XO"[turn % 2]
    assert (api.judge("".join(board)).verdict, api.judge("".join(board)).to_move) == ("X", None)


def test_one_bad_tie_break_makes_an_agent_beatable():
    def nearly_perfect(board, side):
        return (4, 1) if board == "X........" else api.judge(board).best_moves

    rating = api.rate(nearly_perfect)
    assert not rating.first.beatable and rating.second.losing_game[:2] == (0, 1)


def test_an_illegal_move_is_named():
    with pytest.raises(api.InputError, match="the agent chose 4"):
        api.rate(lambda board, side: 4)


def test_played_games_agree_with_the_exact_figures():
    results, _ = play_games(RandomPlayer(CLASSIC), RandomPlayer(CLASSIC), 50_000, np.random.default_rng(0))
    assert len(results) == 50_000
    assert ((results == X).mean(), (results == O).mean()) == pytest.approx((737 / 1260, 121 / 420), abs=0.01)
