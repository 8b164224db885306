import numpy as np
import pytest

from tictac.agents.loading import NAMES, load_player
from tictac.app.reasons import in_words
from tictac.app.web.opponents import our_opponents
from tictac.app.web.play_routes import review_game
from tictac.core.errors import InputError
from tictac.examiner.explanation import explain
from tictac.examiner.game_review import explain_loss
from tictac.game.board import OPEN, TIE, draw_cells, empty_boards, outcomes, play
from tictac.game.game import CLASSIC, Game
from tictac.solver.choice import solver_for
from tictac.solver.interface import Budget
from tictac.solver.proof_search import ProofSolver


def words(agent, board, taken=None):
    return in_words(explain(load_player(f"shipped:{agent}"), board), "012345678", taken)


@pytest.mark.parametrize(
    ("agent", "board", "taken", "choice", "comparison"),
    [
        ("perfect", "....X....", 2, "0, 2, 6 and 8 share its highest value; it picked 2 at random.", "keeps the draw."),
        ("perfect", "....X....", None, "it would pick one at random.", "That keeps the draw."),
        ("perfect", "X........", 4, "4 has its highest value, by 0.17, so it took that.", "That keeps the draw."),
        ("random", "....X....", 0, "no values for this position", "That keeps the draw."),
        ("random", "....X....", 1, "it picked 1 at random.", "throws away the draw. Perfect play takes 0, 2, 6 or 8."),
        ("random", "....X....", None, "it would pick one", "It may throw away the draw, by playing 1, 3, 5 or 7."),
        ("minimax", "XO.XO....", 6, "6 has its highest value, by 1.00", "That wins at once."),
        ("minimax", "XO.X.O...", 4, "it picked 4 at random.", "That keeps the win, but the quickest way is 6."),
        ("random", "XO..X....", 2, "", "Every move loses against perfect play, but 8 holds out longest."),
    ],
)
def test_it_says_how_it_chose_and_judges_the_move_that_it_made(agent, board, taken, choice, comparison):
    said = words(agent, board, taken)
    assert choice in said.choice and comparison in said.comparison


def test_no_move_is_sound_where_all_lose_and_a_count_of_moves_is_explained():
    said = words("perfect", "XO..X....")
    assert {move.sound for move in said.moves} == {None} and "both sides" in said.notes[-1]


@pytest.mark.parametrize("agent", NAMES)
def test_values_are_short_with_no_negative_zero_and_the_choice_is_named(agent):
    assert agent in our_opponents()
    for board in ("X........", "X...O...X", "X...OX..."):
        said = words(agent, board)
        assert all(len(move.value.strip("* ")) <= 7 and move.value not in ("-0.00", "-0.000") for move in said.moves)
        if agent in ("ladder-1", "ladder-2"):
            assert "draws its move by chances of its own" in said.choice
        elif agent != "random":
            assert all(str(move.cell) in said.choice for move in said.moves if move.chance)


def test_the_move_that_lost_a_game():
    review = review_game(CLASSIC, "." * 9, "O", [4, 1, 0, 8, 3, 6, 5])
    assert review["words"] == (
        "The game was lost at move 2, when X took 1. Until then X had a draw. 0, 2, 6 or 8 would have kept it."
        " That is proved."
    )
    assert "had already lost the position" in review_game(CLASSIC, "XO..X....", "X", [2, 8])["words"]
    for moves, message in (([4, 4], "no empty cell"), ([-1], "no empty cell"), ([4], "nobody has won")):
        with pytest.raises(InputError, match=message):
            review_game(CLASSIC, "." * 9, "X", moves)


def test_the_search_finds_the_same_move_as_the_table_and_never_guesses():
    game, rng, kinds = Game.on_grid(3, 4, 3), np.random.default_rng(0), set()
    table, search, hasty = solver_for(game), ProofSolver(game), ProofSolver(game, Budget(nodes=1))
    for _ in range(30):
        board, moves = empty_boards(game), []
        while (end := outcomes(game, board)[0]) == OPEN:
            moves += draw_cells(board == 0, rng).tolist()
            board = play(board, np.array(moves[-1:]))
        if end != TIE:
            truth, found, guess = (
                explain_loss(each, empty_boards(game), moves, 3 - end) for each in (table, search, hasty)
            )
            assert found == truth
            assert guess.had == "unknown" or (guess.index, guess.had) == (truth.index, truth.had)
            kinds.add(truth.had)
    assert kinds >= {"win", "loss"}
