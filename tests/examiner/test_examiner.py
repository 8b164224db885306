"""The examiner against a walk through every game."""

from collections import Counter

import numpy as np
import pytest

from tests import plain_game as plain
from tictac import api
from tictac.agents.player import RandomPlayer
from tictac.agents.user_code.function import FunctionPlayer
from tictac.examiner.rating import match, rate_seat
from tictac.examiner.sampled_games import play_games
from tictac.game.board import X
from tictac.game.game import CLASSIC


def biased(board, side):
    """Unequal chances in some positions and equal ones in others."""
    cells = plain.free(board)
    return {cells[0]: 0.75, cells[-1]: 0.25} if len(cells) % 3 and len(cells) > 1 else {cells[len(cells) // 2]: 1.0}


def last(board, side):
    return {plain.free(board)[-1]: 1.0}


def shares(games):
    return [sum(chance for chance, boards in games if plain.result(boards[-1]) == end) for end in ("X", "draw", "O")]


@pytest.fixture(scope="module")
def games():
    return {"X": list(plain.games(biased, plain.anywhere)), "O": list(plain.games(plain.anywhere, biased))}


def test_an_agent_with_probabilities(games):
    rating = api.rate(biased)
    assert [rating.first.win, rating.first.draw, rating.first.loss] == pytest.approx(shares(games["X"]))
    assert [rating.second.loss, rating.second.draw, rating.second.win] == pytest.approx(shares(games["O"]))
    lost = [sum(plain.result(boards[-1]) == other for _, boards in games[side]) for side, other in ("XO", "OX")]
    assert [rating.first.ways_to_beat, rating.second.ways_to_beat] == lost


def test_its_mistakes_commonest_first(games):
    expected = Counter()
    for side, played in games.items():
        for chance, boards in played:
            for board, following in zip(boards, boards[1:], strict=False):
                if plain.mover(board) == side and np.sign(plain.score(following)) < np.sign(-plain.score(board)):
                    expected[board] += chance
    rating = api.rate(biased)
    found = {mistake.board: mistake.frequency for mistake in rating.mistakes}
    assert found == pytest.approx(expected) and rating.mistake_count == len(expected)
    assert (np.diff(list(found.values())) < 1e-7).all()
    for mistake in rating.mistakes:
        assert mistake.throws_away == ("win" if plain.score(mistake.board) < 0 else "draw")
        assert mistake.best_moves == api.judge(mistake.board).best_moves
        assert set(mistake.moves) == set(biased(mistake.board, mistake.side)) - set(mistake.best_moves)
    assert api.rate("perfect").mistakes == ()


def test_the_losing_game_is_the_first_of_the_shortest(games):
    def cells(boards):
        return [next(c for c in range(9) if a[c] != b[c]) for a, b in zip(boards, boards[1:], strict=False)]

    lost = [cells(boards) for _, boards in games["O"] if plain.result(boards[-1]) == "X"]
    assert list(api.rate(biased).second.losing_game) == min(lost, key=lambda game: (len(game), game))


def test_the_walk_needs_no_solver_and_no_size_of_batch_changes_it(monkeypatch):
    player = FunctionPlayer(CLASSIC, biased)
    whole = rate_seat(player, X)
    monkeypatch.setattr("tictac.examiner.walk._BATCH", 50)
    monkeypatch.delattr("tictac.solver.tables.solved")
    in_parts = rate_seat(player, X)
    assert (in_parts.losing_game, in_parts.ways_to_beat) == (whole.losing_game, whole.ways_to_beat)
    assert in_parts.scalars() == pytest.approx(whole.scalars())


def test_a_match():
    x, o = (FunctionPlayer(CLASSIC, agent) for agent in (biased, last))
    assert match(x, o) == pytest.approx(shares(list(plain.games(biased, last))))
    assert match(o, x) == pytest.approx(shares(list(plain.games(last, biased))))


def test_played_games_follow_the_probabilities():
    _, cells = play_games(FunctionPlayer(CLASSIC, biased), RandomPlayer(CLASSIC), 20_000, np.random.default_rng(0))
    second_moves = cells[cells[:, 1] == 1][:, 2]
    assert set(second_moves) == {0, 8} and (second_moves == 0).mean() == pytest.approx(0.75, abs=0.03)


def test_a_larger_board_is_asked_only_what_can_arise():
    asked = set()

    def lowest(board, side):
        asked.add(board)
        return board.index(".")

    rating = api.rate(lowest, shape="3x4x3")
    assert rating.optimal_moves is None and rating.second.beatable and 100 < len(asked) < 10_000
    assert all(len(board) == 12 and board[0] != "." for board in asked if board.count(".") < 11)
    perfect = api.load_player("perfect", shape="3x4x3")
    assert api.rate(perfect).first.win == 1 and perfect("XX../OO../....", "X") == [2]
    with pytest.raises(api.InputError, match="plays 3×3, 3 in a row, not 3×4"):
        api.rate("qlearn", shape="3x4x3")


def test_an_explanation_marks_what_was_never_learned():
    explanation = api.load_player("td").explain("X.O...O.X")
    assert {(move.value, move.chance) for move in explanation.moves if not move.learned} == {(0.5, 0.25)}
    assert [move.value for move in explanation.moves if move.learned] == [pytest.approx(0.4997, abs=1e-4)]
    assert [(move.result, move.moves_to_end) for move in explanation.moves if move.cell == 4] == [("win", 1)]
    assert explanation.quickest_moves == (4,) and "starts at 0.5" in explanation.scale
    assert all(move.learned for move in api.load_player("selfplay").explain(".........").moves)  # all draws, at 0
    assert api.load_player(last).explain("XO.......", "O").to_move == "O"
    with pytest.raises(api.InputError, match="the game is over"):
        api.load_player("td").explain("XXXOO....")
