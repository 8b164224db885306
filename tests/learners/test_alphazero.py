"""The network for any board, its search, and its training."""

import pickle
from functools import partial

import numpy as np
import pytest
import torch

from benchmarks.peer import Peer
from tests.support import PARAMS, ROOT, killed_after, line_game, tictac
from tictac import api
from tictac.agents.alphazero_file import load_alphazero, new_threat_search
from tictac.agents.perfect import PerfectPlayer
from tictac.agents.player import RandomPlayer
from tictac.agents.recursive_search import RecursiveSearch
from tictac.agents.tree_search import LastTree, search, waves
from tictac.core.errors import InputError
from tictac.core.settings import validate
from tictac.examiner.strength import against_every_defence
from tictac.game.board import EMPTY, OPEN, O, X, from_text, outcomes, play
from tictac.game.game import CLASSIC, QUBIC, Game
from tictac.game.plausible import plausible_positions
from tictac.game.symmetry import automorphisms
from tictac.graph.any_board import AnyBoardNetwork
from tictac.graph.links import Links
from tictac.graph.open_graph import OpenGraph
from tictac.learners.alphazero import AlphaZeroSettings, save_alphazero, train_alphazero
from tictac.project.imports import ImportGraph
from tictac.solver.interface import LOSS, UNKNOWN, WIN, Budget
from tictac.solver.proof_search import ProofSolver
from tictac.solver.tables import TableSolver, open_boards
from tictac.training.run import Tracking
from tictac.training.weights import weights_of, write_network

CPU = torch.device("cpu")
GOMOKU = Game.on_grid(15, 15, 5)
UNEVEN = line_game(8, [[0, 1], [1, 2, 3], [0, 2, 3, 4, 5, 6]])  # its last cell is on no line


def settings(**changes):
    return validate("alphazero", PARAMS["alphazero"] | changes, AlphaZeroSettings)


def some_open_boards(game):
    boards = plausible_positions(game, 30, np.random.default_rng(0))
    return boards[outcomes(game, boards) == OPEN]


@pytest.mark.parametrize("game", [CLASSIC, Game.on_grid(7, 6, 4), Game.on_grid(12, 12, 5), QUBIC, UNEVEN], ids=str)
def test_numba_and_torch_give_the_same_values_and_a_mirrored_board_mirrored_ones(game):
    torch.manual_seed(0)
    network, boards = AnyBoardNetwork(32, 3), some_open_boards(game)
    torch.nn.init.normal_(network.value.weight, std=0.02)
    values, by_torch = network.action_values(game)(boards), network(game, boards).detach().numpy()
    np.testing.assert_allclose(values[boards == EMPTY], by_torch.clip(-1, 1), atol=1e-4)
    assert by_torch.std() > 0.01 and np.isneginf(values[boards != EMPTY]).all()
    order = automorphisms(game)[-1]
    np.testing.assert_allclose(network.action_values(game)(boards[:, order].copy()), values[:, order], atol=1e-4)


def test_the_graph_has_only_open_lines_and_its_sums_have_the_right_gradients():
    graph = OpenGraph.of(Links.of(CLASSIC, from_text("XO..X....", "........."), skips_unmarked=True), CPU)
    # O is to move. X alone has marks on four lines, two lines are empty, and two are blocked.
    assert graph.needs[:6].sum(0).tolist() == [0, 0, 2, 0, 0, 1, 3, 2, 0, 0] and len(graph.needs) == 6 + 8
    cells, boards = (torch.randn(rows, 2, dtype=torch.double, requires_grad=True) for rows in (15, 2))
    assert torch.autograd.gradcheck(lambda states: graph.sum_per_cell(graph.sum_per_line(states)), cells)
    assert torch.autograd.gradcheck(graph.to_its_cells, boards)


def test_long_lines_without_a_mark_are_only_counted():
    boards = np.zeros((2, GOMOKU.cells), np.uint8)
    boards[1, 7 * 15 + 7] = X
    links = Links.of(GOMOKU, boards, skips_unmarked=True)
    assert np.diff(links.first_lines).tolist() == [572, 20]
    unmarked = [sum(cell in line and not boards[1, list(line)].any() for line in GOMOKU.lines) for cell in range(225)]
    assert links.unmarked[links.node_of_cell[225:]].tolist() == np.array(unmarked)[boards[1] == EMPTY].tolist()
    assert np.diff(links.first_nodes)[1] < 60  # the 32 cells on the mark's lines, and one for each count


def test_a_network_saved_before_lines_were_skipped_still_sees_them_all(tmp_path):
    torch.manual_seed(0)
    network, boards = AnyBoardNetwork(32, 2, skips_unmarked=False), some_open_boards(GOMOKU)
    torch.nn.init.normal_(network.value.weight, std=0.01)
    write_network(tmp_path / "old.safetensors", "alphazero", network, discount=0.92, width=32, layers=2)
    loaded = load_alphazero(tmp_path / "old.safetensors", GOMOKU).network.action_values(GOMOKU)(boards)
    np.testing.assert_array_equal(loaded, network.action_values(GOMOKU)(boards))
    network.skips_unmarked = True
    assert not np.allclose(loaded, network.action_values(GOMOKU)(boards), atol=0.01)


@pytest.mark.parametrize("game", [CLASSIC, Game.on_grid(5, 6, 4), UNEVEN], ids=str)
def test_the_compiled_search_equals_the_recursive_one(game):
    def made_up_values(boards):
        """The same for a board whatever its batch, and never equal for two moves."""
        values = [np.random.default_rng(board.tolist()).uniform(-0.5, 0.5, game.cells) for board in boards]
        return np.where(boards == EMPTY, np.reshape(values, boards.shape), -np.inf).astype(np.float32)

    boards = some_open_boards(game)
    found = search(game, boards, made_up_values, simulations=64, discount=0.9)
    roots = [RecursiveSearch(game, made_up_values, discount=0.9).search(board, simulations=64) for board in boards]
    np.testing.assert_array_equal(found.visits, [root.visits for root in roots])
    np.testing.assert_allclose(found.values, [root.values for root in roots], atol=1e-6)


def test_the_search_keeps_true_values_and_finds_them_without_a_network():
    solver, boards = TableSolver(CLASSIC), np.concatenate(list(open_boards(CLASSIC)))

    def true_values(boards):
        values, (rows, cells) = np.full(boards.shape, -np.inf), np.nonzero(boards == EMPTY)
        after = play(boards[rows], cells)
        values[rows, cells] = -solver.results(after) * 0.9 ** solver.moves_to_end(after)
        return values

    found = search(CLASSIC, boards, true_values, simulations=32, discount=0.9)
    np.testing.assert_allclose(found.values, true_values(boards), atol=1e-6)
    late = boards[(boards != EMPTY).sum(axis=1) >= 4]
    blind = search(CLASSIC, late, lambda boards: np.where(boards == EMPTY, 0, -np.inf), simulations=400, discount=0.9)
    assert solver.optimal_moves(late)[np.arange(len(late)), blind.values.argmax(axis=1)].all()
    assert all(count / 2 <= sum(waves(count)) <= count for count in range(2, 1000))


def test_averaging_brings_the_values_of_a_noisy_network_nearer_to_the_truth():
    def noise_around_a_draw(boards):
        errors = [np.random.default_rng(board.tolist()).normal(0, 0.1) for board in boards]
        return np.where(boards == EMPTY, np.reshape(errors, (-1, 1)), -np.inf).astype(np.float32)

    def mean_error(averages):
        found = search(game, boards, noise_around_a_draw, simulations=400, discount=1, averages=averages)
        return np.abs(found.values[np.arange(len(boards)), found.visits.argmax(axis=1)]).mean()

    game = Game.on_grid(12, 12, 12)  # no line is in reach, so every true value is 0
    boards = play(np.zeros((40, game.cells), np.uint8), np.arange(40))
    assert mean_error(averages=True) < 0.7 * mean_error(averages=False)


def test_an_error_in_the_tried_moves_corrects_the_untried_ones():
    def too_hopeful(boards):
        """Both sides see themselves ahead, and each prefers the lowest cell."""
        return np.where(boards == EMPTY, 0.3 - 0.001 * np.arange(game.cells), -np.inf).astype(np.float32)

    game = Game.on_grid(12, 12, 12)
    found = search(game, np.zeros((1, game.cells), np.uint8), too_hopeful, simulations=2, discount=1, averages=True)
    errors, changes = (found.values[each] - found.first_values[each] for each in (found.is_tried, ~found.is_tried))
    np.testing.assert_allclose(errors, -0.6, atol=0.002)
    np.testing.assert_allclose(changes, errors.sum() / (2 + 0.5), atol=1e-5)


def test_a_search_goes_on_from_the_last_one_and_its_values_stay_true():
    solver, last_tree = TableSolver(CLASSIC), LastTree()

    def searched(text):
        def blind(boards):
            return np.where(boards == EMPTY, 0, -np.inf)

        return search(CLASSIC, from_text(text), blind, simulations=2000, discount=0.9, last_tree=last_tree)

    searched("X........")
    board, found = from_text("XO..X...."), searched("XO.......")
    assert found.visits.sum() > sum(waves(2000))
    assert solver.optimal_moves(from_text("XO......."))[0, found.values.argmax()]
    assert found.values.max() == pytest.approx(0.9**4)  # X wins with its third move from here
    assert searched("XO..X....").values[board == EMPTY].max() < 0
    assert searched("....X....").visits.sum() <= sum(waves(2000))  # of another game


@pytest.mark.parametrize(
    ("crosses", "noughts", "answer"),
    [
        ([16, 17, 18, 19], [15, 100, 140], 20),  # the only block
        ([16, 17, 18, 19], [15, 100, 140, 180], 20),  # a win
    ],
)
def test_against_the_clock_it_spends_nothing_on_a_move_without_a_choice(crosses, noughts, answer):
    board = np.zeros((1, GOMOKU.cells), np.uint8)
    board[0, crosses], board[0, noughts] = X, O
    found = api.load_player("alphazero", shape="15x15x5")._player.within(5).evaluate(board)
    assert found.weights.argmax() == answer and found.visits.sum() <= 16


def test_with_threats_the_search_keeps_deep_wins_without_a_network():
    game = Game.on_grid(6, 6, 4)
    boards = plausible_positions(game, 300, np.random.default_rng(0))
    boards, solver = boards[outcomes(game, boards) == OPEN], ProofSolver(game, Budget(nodes=50_000))
    boards = boards[(solver.results(boards) == WIN) & (solver.moves_to_end(boards) == UNKNOWN)][:30]

    def share_kept(threats):
        searched = search(
            game,
            boards,
            lambda some: np.where(some, -np.inf, 0),
            simulations=256,
            discount=0.9,
            threats=threats,
            averages=True,
        )
        after = play(boards, np.where(searched.is_tried, searched.values, -np.inf).argmax(axis=1))
        return np.mean(solver.results(after) == LOSS)

    assert share_kept(new_threat_search(game)) > 0.75
    assert share_kept(threats=None) < 0.6


def test_a_move_with_threats_does_not_depend_on_the_other_boards_of_its_batch():
    player = api.load_player("alphazero", shape="7x6x4")._player
    boards = some_open_boards(player.game)[:8]
    assert "exact sequences of threats" in player.scale
    assert np.array_equal(player.values(boards)[::-1], player.values(boards[::-1]), equal_nan=True)


def test_it_learns_without_the_solver_never_to_lose(tmp_path):
    player = train_alphazero(
        settings(boards=["3x3"], epochs=1, cycles=250, layers=4, simulations=8), device=CPU, seed=0
    )
    assert api.rate(api.Agent(player)).beatable is False
    save_alphazero(player, path := tmp_path / "mine.safetensors")
    assert api.load_player(path, shape="9x9x5")("XXXX....." + "OOOO....." + "." * 63, "X") == [4]
    its_code, _ = ImportGraph(ROOT).imported_by(ROOT / "src/tictac/learners/alphazero.py")
    assert not {path.parent.name for path in its_code} & {"solver", "examiner"}


def test_a_lost_game_needs_no_walk_but_a_clean_record_does():
    assert against_every_defence(RandomPlayer(CLASSIC), O, positions=0) == {"beatable": True, "always_wins": False}
    assert against_every_defence(PerfectPlayer(CLASSIC), O, positions=0) == {"beatable": None, "always_wins": None}
    assert against_every_defence(PerfectPlayer(CLASSIC), O, 10**4) == {"beatable": False, "always_wins": False}


@pytest.mark.parametrize("opponent", ["latest", "pool", "random"])
def test_a_killed_training_resumes_to_the_same_weights(tmp_path, opponent):
    boards = ["4x3", {"cells": 8, "lines": UNEVEN.lines}]
    short = settings(boards=boards, epochs=3, cycles=4, games=5, batch=8, replay=30, layers=1, opponent=opponent)
    train = partial(train_alphazero, short, device=CPU, seed=1)
    with pytest.raises(KeyboardInterrupt):
        train(tracking=killed_after(2, tmp_path / "last"))
    np.testing.assert_equal(
        weights_of(train(tracking=Tracking(tmp_path / "last")).network), weights_of(train().network)
    )


def test_training_goes_on_from_a_saved_network(tmp_path):
    short = partial(settings, boards=["3x3"], epochs=1, cycles=3, layers=1)
    first = train_alphazero(short(), device=CPU, seed=0)
    save_alphazero(first, tmp_path / "first.safetensors")
    second = train_alphazero(short(learning_rate=1e-6), device=CPU, seed=1, start=tmp_path / "first.safetensors")
    for before, after in zip(first.network.parameters(), second.network.parameters(), strict=True):
        torch.testing.assert_close(after, before, atol=1e-4, rtol=0)


def test_a_saved_network_plays_each_board_with_the_discount_that_it_learned_there(tmp_path):
    short = settings(boards=["3x3"], epochs=1, cycles=1, layers=1, discount=0.8, large_above=16, large_discount=0.99)
    save_alphazero(train_alphazero(short, device=CPU, seed=0), path := tmp_path / "mine.safetensors")
    for side, discount in ((4, 0.8), (5, 0.99)):
        board = np.zeros((1, side * side), np.uint8)
        board[0, [1, 2]], board[0, -1] = X, O  # O can block only one end of X's pair, and loses a move later
        player = load_alphazero(path, Game.on_grid(side, side, 3))
        assert f"times {discount} for each" in player.scale
        assert np.nanmax(player.values(board)) == pytest.approx(-discount)


def test_a_wrong_board_is_named():
    with pytest.raises(InputError, match="20"):
        settings(boards=["21x21x5"])


def test_the_shipped_network_plays_by_coordinates_and_shows_its_visits():
    typed = "z9\nh\n" + "".join(f"{letter}{row}\n" for row in (1, 9, 2, 8) for letter in "Aiceg")
    played = tictac("play", "alphazero", "--board", "9x9x5", "--strength", "medium", typed=typed).stdout
    assert " 1 X . ." in played and "would like best" in played and "The agent wins" in played
    assert "--strength is for alphazero" in tictac("play", "td", "--strength", "easy", check=False).stderr
    searching, alone = (api.load_player(name).explain("X...O....").moves for name in ("alphazero", "alphazero-policy"))
    assert sum(move.visits for move in searching) > 100 and {move.visits for move in alone} == {None}
    easy = api.load_player("alphazero")._player.at_strength("easy")
    assert (easy.weights(from_text("X...O....")) > 0).sum() == 7


def test_the_peers_pickle_may_name_nothing_but_arrays(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)  # so that the path is put back afterwards
    (tmp_path / "best_policy_6_6_4.model").write_bytes(pickle.dumps(print))
    with pytest.raises(pickle.UnpicklingError, match="builtins.print"):
        Peer(tmp_path, 6, 4)
