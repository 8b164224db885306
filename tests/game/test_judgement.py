from itertools import product

import pytest

from tictac.api import InputError, judge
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
