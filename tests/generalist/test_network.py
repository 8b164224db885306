import json
from functools import partial

import numpy as np
import pytest
import torch

from tests.generalist.test_games import NINE, renumbered
from tests.support import PARAMS, killed_after, tictac
from tictac.core.paths import SHIPPED
from tictac.game.game import CLASSIC, incidence
from tictac.generalist.games import draw_games
from tictac.generalist.model import chances, load_generalist
from tictac.generalist.solved_positions import solve_positions
from tictac.generalist.training import GeneralistSettings, train_generalist
from tictac.graph.generalist import NO_CELL, Generalist
from tictac.training.run import Tracking
from tictac.training.weights import weights_of

GAME = CLASSIC


def test_neither_numbering_nor_padding_changes_its_answer(positions):
    torch.manual_seed(0)
    network, boards, order = Generalist(8, 2), positions.boards()[::300], np.random.default_rng(0).permutation(9)
    usual = chances(network, GAME, boards)
    assert usual.std(axis=0).min() > 1e-3
    np.testing.assert_allclose(chances(network, renumbered(GAME, order), boards[:, order.argsort()]), usual, atol=1e-5)
    views, on_line = torch.as_tensor(boards), torch.as_tensor(incidence([GAME])).expand(len(boards), -1, -1)
    padded = network(
        torch.nn.functional.pad(views, (0, 2), value=NO_CELL), torch.nn.functional.pad(on_line, (0, 2, 0, 3))
    )
    torch.testing.assert_close(padded.verdict, network(views, on_line).verdict)


def test_it_learns_about_other_games_and_resumes_to_the_same_weights(tmp_path):
    family, settings = (
        draw_games(NINE, 30, 1, seed=0),
        GeneralistSettings(**PARAMS["generalist"] | {"epochs": 2, "steps": 60, "batch": 64, "width": 16, "rounds": 2}),
    )
    train, validation = solve_positions(family[5:], 100, seed=0), solve_positions(family[:5], 100, seed=0)
    learn = partial(train_generalist, settings, train=train, validation=validation, device=torch.device("cpu"), seed=0)
    unbroken, history = learn()
    assert history[-1]["validation_accuracy"] > np.bincount(validation.labels).max() / 500 + 0.1
    with pytest.raises(KeyboardInterrupt):
        learn(tracking=killed_after(1, tmp_path / "last"))
    resumed, _ = learn(tracking=Tracking(tmp_path / "last"))
    np.testing.assert_equal(weights_of(resumed), weights_of(unbroken))


def test_the_shipped_one_judges_tic_tac_toe(positions, labels):
    predicted = chances(load_generalist(SHIPPED / "generalist.safetensors"), GAME, positions.boards()).argmax(axis=1)
    assert (predicted == labels.minimax).mean() > 0.99


def test_a_game_of_ones_own_at_the_command_line():
    # Whoever takes cell 1 threatens both lines, and wins unless the other side already holds an end.
    result = json.loads(tictac("game", "0 1, 1 2", "--cells", 4, "--json").stdout)
    assert [move["solver"] for move in result["moves"]] == ["draw", "X", "draw", "O"] and result["solver"] == "X"
    assert result["compared"] == result["positions"] >= result["agreed"]
    assert "no game leads here" in tictac("game", "0 1, 1 2", "O..", check=False).stderr
