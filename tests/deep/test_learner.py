import numpy as np
import pytest
import torch

from stages import params
from tests.support import ROOT
from tictac import api
from tictac.deep.experience import play_itself
from tictac.deep.learner import DeepLearner, DqnSettings
from tictac.deep.network import QNetwork
from tictac.deep.replay import Moves, Replay
from tictac.game import solver
from tictac.game.board import CLASSIC, Shape, from_text, to_text
from tictac.game.symmetry import symmetries
from tictac.project.imports import ImportGraph
from tictac.project.upgrade import NEW_SECTIONS
from tictac.vision.model import weights_of
from tictac.vision.muon import orthogonalised

CPU = torch.device("cpu")
SHORT = DqnSettings(epochs=3, cycles=2, games=8, updates=3, replay=100)


def test_the_defaults_are_those_that_an_older_file_is_given():
    assert DqnSettings().model_dump() == params.parse(NEW_SECTIONS["dqn"])["dqn"]


def test_it_learns_without_the_solver_never_to_lose(monkeypatch, tmp_path):
    with monkeypatch.context() as patched:
        for name in ("minimax", "enumerate_positions"):
            patched.delattr(solver, name)
        solver.solved.cache_clear()
        learner = DeepLearner(CLASSIC, DqnSettings(epochs=8), device=CPU, seed=0)
        learner.fit()
    learner.player().save(tmp_path / "dqn.safetensors")
    rating = api.rate(tmp_path / "dqn.safetensors")
    assert not rating.first.beatable and not rating.second.beatable and rating.optimal_moves > 0.99
    assert (
        ROOT / "src/tictac/agents/rating.py"
        not in ImportGraph(ROOT).imported_by(ROOT / "src/tictac/deep/learner.py")[0]
    )


def test_a_killed_training_resumes_to_the_same_weights_and_its_rating_steers_nothing(tmp_path):
    def die_in_the_second_epoch(player):
        if (tmp_path / "last").exists():
            raise KeyboardInterrupt
        return {"mean": 0.0}

    (unbroken := DeepLearner(CLASSIC, SHORT, device=CPU, seed=1)).fit()
    with pytest.raises(KeyboardInterrupt):
        DeepLearner(CLASSIC, SHORT, device=CPU, seed=1, observe=die_in_the_second_epoch).fit(tmp_path / "last")
    (resumed := DeepLearner(CLASSIC, SHORT, device=CPU, seed=1)).fit(tmp_path / "last")
    np.testing.assert_equal(weights_of(resumed.network), weights_of(unbroken.network))


def test_a_greedy_game_is_remembered_as_each_mover_saw_it():
    moves = play_itself(CLASSIC, lambda views: -np.arange(9.0) + 0 * views, np.zeros(5), np.random.default_rng(0))
    # The mover is 1, which prints as O. Cells 0 to 6 in turn end on the diagonal 2, 4, 6.
    assert to_text(moves.boards.numpy())[[1, 2, 6]].tolist() == ["X........", "OX.......", "OXOXOX..."]
    assert moves.rewards.tolist() == moves.ended.tolist() == [0] * 6 + [1]
    assert (moves.next_boards[:-1] == moves.boards[1:]).all()


def test_a_target_is_the_reward_or_minus_the_best_legal_reply(monkeypatch):
    learner = DeepLearner(CLASSIC, SHORT, device=CPU, seed=0)
    monkeypatch.setattr(learner, "_values", lambda views: torch.linspace(0.8, 0, 9).expand(len(views), 9))
    boards = torch.as_tensor(from_text("XO.......", "XXXOO...."))
    moves = Moves(boards, torch.tensor([0, 0]), torch.tensor([0.0, 1]), torch.tensor([False, True]), boards)
    assert learner.targets(moves).tolist() == pytest.approx([-0.9 * 0.6, 1])


def test_the_replay_keeps_the_latest_and_favours_large_errors():
    torch.manual_seed(0)
    replay, boards = Replay(4, 9), torch.zeros(3, 9, dtype=torch.uint8)
    for start in (0, 3):
        cells = torch.arange(start, start + 3)
        replay.add(Moves(boards, cells, torch.zeros(3), cells < 0, boards), (cells == 4).float())
    drawn = replay.moves.take(replay.draw(2000)).cells
    assert set(drawn.tolist()) == {2, 3, 4, 5} and (drawn == 4).float().mean() > 0.9


@pytest.mark.parametrize("shape", [CLASSIC, Shape(rows=3, cols=4, in_a_row=3)], ids=str)
def test_a_mirrored_board_gets_mirrored_values(shape):
    torch.manual_seed(0)
    network, boards = QNetwork(shape, 8, 2), torch.randint(3, (5, shape.cells))
    torch.nn.init.normal_(network.value.weight)
    assert network(boards).std(1).min() > 0.01
    for order in symmetries(shape.rows, shape.cols):
        torch.testing.assert_close(network(boards[:, order]), network(boards)[:, order])


def test_orthogonalising_evens_out_the_singular_values():
    torch.manual_seed(0)
    left, right = (torch.linalg.qr(torch.randn(6, 6)).Q for _ in range(2))
    evened = left.T @ orthogonalised((left * torch.logspace(0, -2, 6) @ right)[None])[0] @ right.T
    torch.testing.assert_close(evened, torch.eye(6), atol=0.35, rtol=0)
