from itertools import product

import pytest

from tests.plain_game import after, free, mover, open_boards, score
from tictac.api import InputError, judge, load_player
from tictac.game.board import to_text


@pytest.mark.parametrize(
    "typed", ["xo./.x./..o", "XO..X...O", "xo_ _x_ __o", "|xo-|-x-|--o|", " x o .\n. x .\n. . o\n", "x,o,.;.,x,.;.,.,o"]
)
def test_boards_as_people_type_them(typed):
    judgement = judge(typed)
    assert (judgement.board, judgement.to_move, judgement.verdict) == ("XO..X...O", "X", "X")
    assert judgement.best_moves == (3, 6)


@pytest.mark.parametrize(
    ("typed", "reason"), [("", "not 0"), ("xo.", "not 3"), ("xo./.z./...", "'Z'"), ("xo../x./...", "three rows")]
)
def test_what_is_no_board_is_refused(typed, reason):
    with pytest.raises(InputError, match=reason):
        judge(typed)


@pytest.mark.parametrize(
    ("board", "reason"), [("XX.......", "take turns"), ("XXXOOO...", "both sides"), ("XXXOO.O.O", "moved after")]
)
def test_it_says_why_no_game_leads_to_a_board(board, reason):
    assert judge(board).verdict is None and reason in judge(board).problem


def test_the_option_decides_who_began_only_where_the_marks_do_not():
    assert [judge("XX.OO....", first=side).verdict for side in "XO"] == ["X", "O"]
    assert judge("O........", first="X").to_move == "X"
    assert judge("XXXOO.O..", first="X").first == "O"


def test_exactly_the_reachable_boards_have_a_verdict(positions, labels):
    x_first = dict(zip(to_text(positions.boards()), labels.minimax, strict=True))
    swap = str.maketrans("XO", "OX")
    for board in map("".join, product(".OX", repeat=9)):
        expected = None
        if board in x_first:
            expected = ("draw", "O", "X")[x_first[board]]
        elif board.translate(swap) in x_first:
            expected = ("draw", "X", "O")[x_first[board.translate(swap)]]
        assert judge(board).verdict == expected, board


def test_a_win_at_once_leads():
    judgement = judge(".X./.O./OXX")
    assert (judgement.quickest_moves, judgement.moves_to_end, judgement.best_moves) == ((2,), 1, (0, 2, 3, 5))
    assert (judge("XXXOO....").moves_to_end, judge("XX.......").moves_to_end) == (0, None)


def test_the_quickest_moves_agree_with_a_plain_search_and_the_players_take_them():
    perfect, unbeatable, minimax = map(load_player, ("perfect", "unbeatable", "minimax"))
    at_once = slower_too = 0
    for board in open_boards():
        scores, judgement = {cell: score(after(board, cell)) for cell in free(board)}, judge(board)
        best = max(scores.values())
        quickest = [cell for cell in scores if scores[cell] == best]
        assert list(judgement.quickest_moves) == quickest == perfect(board, mover(board))
        assert judgement.moves_to_end == board.count(".") - max(abs(best) - 1, 0)
        if best == board.count("."):
            assert unbeatable(board, mover(board)) == quickest
            at_once, slower_too = at_once + 1, slower_too + (minimax(board, mover(board)) != quickest)
    assert (at_once, slower_too) == (2358, 720)


def test_larger_boards():
    assert judge("." * 12, shape="3x4x3").verdict == "X"
    assert judge("XX../OO../....", shape="3x4x3").quickest_moves == (2,)
    assert "no one move completes" in judge("XX.O/O.../XX.O", shape="3x4x2").problem
