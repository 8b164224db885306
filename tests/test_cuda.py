"""What only a real NVIDIA GPU can show."""

import numpy as np
import pytest
import torch

from tests.support import PARAMS, killed_after
from tests.vision.test_trainer import LATE, trainer_for
from tictac.game.game import CLASSIC
from tictac.generalist.games import draw_games
from tictac.generalist.solved_positions import solve_positions
from tictac.generalist.training import GeneralistSettings, train_generalist
from tictac.learners.alphazero import AlphaZeroSettings, train_alphazero
from tictac.learners.dqn import DqnSettings, train_dqn
from tictac.training import run
from tictac.training.run import UNTRACKED, Tracking
from tictac.training.weights import weights_of
from tictac.vision.predict import predict

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")
CUDA = torch.device("cuda")
QUIRKS = ["paper_is_one", "stochastic_depth", "validate_in_training_mode"]
JUDGES = {
    "cnn": ("cnn", {"late": LATE, "weights": "some", "head_epochs": 1}),
    "resnet": ("resnet", {"late": LATE, "soft_start": True}),
    "torchvision's effnet": ("effnet", {"architecture": "efficientnet_v2_s"}),
    "timm's effnet": ("effnet", {"architecture": "timm/tf_efficientnetv2_s", "quirks": QUIRKS}),
    "vit": ("cnn", {"architecture": "vit_small"}),
    "thinker": ("thinker", {}),
    "thinker without the cells": ("thinker", {"cell_loss": 0}),
}


def trained(name, examples, tracking=UNTRACKED):
    """The weights after two short epochs."""
    common = {"device": CUDA, "seed": 0, "tracking": tracking}
    if name == "generalist":
        settings = GeneralistSettings(**PARAMS[name] | {"epochs": 2, "steps": 60})
        solved = solve_positions(draw_games(settings.kinds, 4, 1, 0), 50, 0)
        return weights_of(train_generalist(settings, train=solved, validation=solved, **common)[0])
    if name == "dqn":
        return weights_of(train_dqn(CLASSIC, DqnSettings(**PARAMS[name] | {"epochs": 2}), **common).network)
    if name == "alphazero":
        settings = AlphaZeroSettings(**PARAMS[name] | {"epochs": 2, "cycles": 4})
        return weights_of(train_alphazero(settings, **common).network)
    section, changes = JUDGES[name]
    trainer = trainer_for(section, examples[::80], CUDA, epochs=2, batch=32, precision="mixed", **changes)
    trainer.fit(tracking)
    return weights_of(trainer.network)


@pytest.mark.parametrize("name", [*JUDGES, "generalist"])
def test_a_cuda_graph_changes_no_weight(name, examples, monkeypatch):
    replays = []
    monkeypatch.setattr(
        torch.cuda.CUDAGraph, "replay", lambda graph, real=torch.cuda.CUDAGraph.replay: replays.append(real(graph))
    )
    replayed = trained(name, examples)
    assert replays
    monkeypatch.setattr(run, "CudaGraph", lambda function: function)
    np.testing.assert_equal(replayed, trained(name, examples))


@pytest.mark.parametrize("name", [*JUDGES, "generalist", "dqn", "alphazero"])
def test_a_resumed_training_ends_like_an_unbroken_one(name, examples, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        trained(name, examples, killed_after(1, tmp_path / "last"))
    np.testing.assert_equal(trained(name, examples, Tracking(tmp_path / "last")), trained(name, examples))


@pytest.mark.parametrize("has_bfloat16", [True, False])
def test_what_a_gpu_has_learned_holds_on_the_cpu(examples, monkeypatch, has_bfloat16):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: has_bfloat16)
    trainer, others = trainer_for("thinker", examples[::3], CUDA, epochs=3, batch=32, precision="mixed"), examples[1::9]
    trainer.fit()
    on_the_gpu = predict(trainer.network, others.images)
    on_the_cpu = predict(trainer.network.cpu(), others.images)
    assert (on_the_cpu.labels == others.labels).mean() > 0.9
    np.testing.assert_allclose(on_the_gpu.probabilities, on_the_cpu.probabilities, atol=1e-4)
