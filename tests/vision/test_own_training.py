"""A user's arguments, loss and optimiser."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from tests.support import ROOT, killed_after
from tictac import api
from tictac.game.examples import NO_RESULT
from tictac.game.game import CLASSIC, Game
from tictac.training.run import UNTRACKED, Tracking
from tictac.training.weights import weights_of
from tictac.vision.batches import Batches
from tictac.vision.networks.catalog import load_model
from tictac.vision.networks.own import OwnRecipe
from tictac.vision.networks.own_check import files_read_by, rehearse
from tictac.vision.predict import predict
from tictac.vision.trainer import Trainer

CPU = torch.device("cpu")
NETWORK = """import torch
from torch import nn
from torch.nn.functional import cross_entropy
def build(image_shape, width=4, notes=None):
    if notes:
        open(notes).close()
    return nn.Sequential(nn.Flatten(), nn.Linear(784, width), nn.ReLU(), nn.Linear(width, 3))
"""
# Its state is no tensor, and part of that lives in the group.
COUNTING = """
class Counting(torch.optim.Optimizer):
    def step(self):
        for group in self.param_groups:
            group["steps"] = group.get("steps", 0) + 1
            for weight in group["params"]:
                self.state[weight].setdefault("norms", []).append(weight.grad.norm().item())
                weight.data -= group["lr"] * weight.grad / max(self.state[weight]["norms"]) / group["steps"]
def optimizer(parameters, learning_rate):
    return Counting(parameters, {"lr": learning_rate})
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    shutil.copytree(ROOT / "own", "own")
    return tmp_path


def built(further="", **keys):
    Path("own/mine.py").write_text(NETWORK + further)
    recipe = OwnRecipe(file="own/mine.py", **keys)
    model = recipe.build(CLASSIC, seed=0)
    return model, recipe.suited_to(model, "own.mine")


def fit(model, recipe, examples, tracking=UNTRACKED):
    few = examples[::40]
    trainer = Trainer(model.network, recipe, train=few, validation=few[::3], device=CPU, seed=0, name="", own=model.own)
    return trainer.fit(tracking)


def test_arguments_reach_build_and_are_stored_with_the_weights(project):
    (project / "notes.txt").touch()
    model, _ = built(args={"width": 7, "notes": "notes.txt"})
    model.save(project / "mine.safetensors")
    assert load_model(project / "mine.safetensors").network[1].out_features == 7
    assert files_read_by("own/mine.py", CLASSIC, project, model.config.args) == ["notes.txt", "own/mine.py"]


def test_the_users_loss_is_what_the_network_learns(examples):
    always_o = "def loss(outputs, batch):\n    return cross_entropy(outputs, torch.ones_like(batch.labels))"
    model, recipe = built(always_o, epochs=3, learning_rate=0.05, best_by="last")
    history = fit(model, recipe, examples)
    assert set(predict(model.network, examples.images[::40]).labels) == {1}
    assert history[-1]["train_accuracy"] == pytest.approx((examples.labels[::40] == 1).mean())


def test_a_group_keeps_its_own_rate_under_the_schedule(examples):
    groups = "[{'params': parameters[:2], 'lr': 0.0}, {'params': parameters[2:]}]"
    model, recipe = built(f"def optimizer(parameters, rate):\n    return torch.optim.SGD({groups}, rate)", epochs=1)
    before = weights_of(model.network)
    fit(model, recipe, examples)
    changed = [name for name, value in weights_of(model.network).items() if (value != before[name]).any()]
    assert changed == ["3.weight", "3.bias"]


@pytest.mark.parametrize(
    "optimiser",
    [COUNTING, "def optimizer(p, rate): return torch.optim.SGD(p, rate, 0.9)", "optimizer = torch.optim.NAdam"],
    ids=["plain state", "momentum", "a class"],
)
def test_any_optimiser_resumes_to_the_same_weights(examples, project, optimiser):
    (unbroken, recipe), (killed, _), (resumed, _) = (built(optimiser, epochs=3, best_by="last") for _ in range(3))
    fit(unbroken, recipe, examples)
    with pytest.raises(KeyboardInterrupt):
        fit(killed, recipe, examples, killed_after(2, project / "checkpoint"))
    fit(resumed, recipe, examples, Tracking(project / "checkpoint"))
    np.testing.assert_equal(weights_of(resumed.network), weights_of(unbroken.network))


@pytest.mark.parametrize(
    ("further", "keys", "message"),
    [
        ("", {"args": {"widht": 3}}, "unexpected keyword argument 'widht'"),
        ("def loss(outputs): pass", {}, "TypeError in loss.outputs, batch."),
        ("def loss(outputs, batch): return batch.targets", {}, "own/mine.py, line 8: AttributeError in loss"),
        ("def loss(outputs, batch): return outputs.sum(1)", {}, r"a single number, such as a mean, not one of shape"),
        ("def loss(outputs, batch): return outputs.sum().detach()", {}, "loss has no gradient"),
        ("def loss(outputs, batch): return outputs.sum() / 0", {}, "even in the first steps"),
        ("def loss(outputs, batch): pass", {"cell_loss": 1}, "own.mine.cell_loss = 1: own/mine.py defines loss"),
        ("def optimizer(parameters, rate): pass", {}, "should return a torch.optim.Optimizer, not NoneType"),
        ("optimizer = torch.optim.LBFGS", {}, "closure"),
        ("optimizer = torch.optim.SGD", {"weight_decay": 0.05}, "own.mine.weight_decay = 0.05: own/mine.py defines"),
    ],
)
def test_a_fault_gets_one_line(further, keys, message):
    with pytest.raises(api.InputError, match=message) as refusal:
        rehearse(built(further, **keys)[0])
    assert "\n" not in str(refusal.value)


def test_the_leftovers_of_a_users_own_loop_are_named_and_not_used(capsys):
    model, _ = built("loss = nn.MSELoss()\noptimizer = torch.optim.SGD(build(0).parameters())")
    rehearse(model)
    assert (model.own.loss, model.own.optimizer) == (None, None)
    assert capsys.readouterr().err.count("goes unused") == 2


@pytest.mark.parametrize("board", [CLASSIC, Game.on_grid(5, 6, 4)])
def test_the_residual_example_suits_any_board(board):
    model = OwnRecipe(file="own/residual.py", args={"width": 8, "blocks": 1}).build(board, seed=0)
    assert rehearse(model).shape == (5, 3)


def test_the_results_of_moves_turn_with_their_board(examples):
    open_games = examples[(examples.move_results != NO_RESULT).any(axis=1)][::10]
    batch = Batches(open_games, 500, CPU).take(torch.arange(500), augment=True)
    assert not np.array_equal(batch.boards, open_games.boards[:500])
    assert torch.equal(batch.move_results == NO_RESULT, batch.boards != 0)
