from functools import partial

import numpy as np
import pytest
import torch

from tests.support import PARAMS, ROOT
from tictac import api
from tictac.game.board import from_text, to_text
from tictac.game.game import CLASSIC, Game
from tictac.game.symmetry import symmetries
from tictac.graph.q_network import QNetwork
from tictac.learners.dqn import DqnSettings, Transitions, self_play, td_targets, train_dqn
from tictac.project.imports import ImportGraph
from tictac.training.optimisers import orthogonalised
from tictac.training.replay import ReplayBuffer
from tictac.training.run import Tracking
from tictac.training.weights import weights_of

CPU = torch.device("cpu")
USUAL = DqnSettings(**PARAMS["dqn"])
SHORT = USUAL.model_copy(update={"epochs": 3, "cycles": 2, "games": 8, "updates": 3, "replay": 100})


def test_it_learns_without_the_solver_never_to_lose(tmp_path):
    train_dqn(CLASSIC, USUAL.model_copy(update={"epochs": 8}), device=CPU, seed=0).save(tmp_path / "dqn.safetensors")
    rating = api.rate(tmp_path / "dqn.safetensors")
    assert not rating.first.beatable and not rating.second.beatable and rating.optimal_moves > 0.99
    its_code, _ = ImportGraph(ROOT).imported_by(ROOT / "src/tictac/learners/dqn.py")
    assert not {path.parent.name for path in its_code} & {"solver", "examiner", "vision"}


def test_a_killed_training_resumes_to_the_same_weights_and_its_rating_steers_nothing(tmp_path):
    def die_in_the_second_epoch(player):
        if (tmp_path / "last").exists():
            raise KeyboardInterrupt
        return {"mean": 0.0}

    train, tracking = partial(train_dqn, CLASSIC, SHORT, device=CPU, seed=1), Tracking(tmp_path / "last")
    with pytest.raises(KeyboardInterrupt):
        train(observe=die_in_the_second_epoch, tracking=tracking)
    np.testing.assert_equal(weights_of(train(tracking=tracking).network), weights_of(train().network))


def test_a_greedy_game_is_remembered_as_each_mover_saw_it():
    moves = self_play(CLASSIC, lambda views: -np.arange(9.0) + 0 * views, np.zeros(5), np.random.default_rng(0))
    # The mover is 1, which prints as O. Cells 0 to 6 in turn end on the diagonal 2, 4, 6.
    assert to_text(moves.boards.numpy())[[1, 2, 6]].tolist() == ["X........", "OX.......", "OXOXOX..."]
    assert moves.rewards.tolist() == moves.ended.tolist() == [0] * 6 + [1]
    assert (moves.next_boards[:-1] == moves.boards[1:]).all()


def test_a_target_is_the_reward_or_minus_the_best_legal_reply():
    boards = torch.as_tensor(from_text("XO.......", "XXXOO...."))
    moves = Transitions(boards, torch.tensor([0, 0]), torch.tensor([0.0, 1]), torch.tensor([False, True]), boards)
    targets = td_targets(lambda views: np.tile(np.linspace(0.8, 0, 9, dtype="f"), (len(views), 1)), moves, 0.9)
    assert targets.tolist() == pytest.approx([-0.9 * 0.6, 1])


def test_the_replay_keeps_the_latest_and_favours_large_errors():
    torch.manual_seed(0)
    replay, boards = ReplayBuffer(*Transitions.zeros(4, 9)), torch.zeros(3, 9, dtype=torch.uint8)
    for start in (0, 3):
        cells = torch.arange(start, start + 3)
        replay.add(Transitions(boards, cells, torch.zeros(3), cells < 0, boards), (cells == 4).float())
    drawn = Transitions(*replay.take(replay.sample(2000))).actions
    assert set(drawn.tolist()) == {2, 3, 4, 5} and (drawn == 4).float().mean() > 0.9


@pytest.mark.parametrize("game", [CLASSIC, Game.on_grid(3, 4, 3)], ids=str)
def test_a_mirrored_board_gets_mirrored_values(game):
    torch.manual_seed(0)
    network, boards = QNetwork(game, 8, 2), torch.randint(3, (5, game.cells))
    torch.nn.init.normal_(network.value.weight)
    assert network(boards).std(1).min() > 0.01
    for order in symmetries(game.rows, game.cols):
        torch.testing.assert_close(network(boards[:, order]), network(boards)[:, order])


def test_orthogonalising_evens_out_the_singular_values():
    torch.manual_seed(0)
    left, right = (torch.linalg.qr(torch.randn(6, 6)).Q for _ in range(2))
    evened = left.T @ orthogonalised((left * torch.logspace(0, -2, 6) @ right)[None], iterations=5)[0] @ right.T
    torch.testing.assert_close(evened, torch.eye(6), atol=0.35, rtol=0)
