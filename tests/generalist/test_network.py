import json

import numpy as np
import torch

from tests.generalist.test_games import NINE, renumbered
from tests.support import tictac
from tictac.game.board import CLASSIC, LineGame
from tictac.generalist.games import draw_games
from tictac.generalist.lessons import NO_CELL, incidence, solve_lessons
from tictac.generalist.model import chances, load_generalist
from tictac.generalist.network import Generalist
from tictac.generalist.training import GeneralistSettings, GeneralistTrainer
from tictac.players.loading import SHIPPED
from tictac.vision.model import weights_of

GAME = LineGame.of(CLASSIC)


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


def test_it_learns_about_other_games_and_resumes_to_the_same_weights(tmp_path, monkeypatch):
    family, settings = (
        draw_games(NINE, 30, 1, seed=0),
        GeneralistSettings(epochs=2, steps=60, batch=64, width=16, rounds=2),
    )
    train, validation = solve_lessons(family[5:], 100, seed=0), solve_lessons(family[:5], 100, seed=0)
    unbroken, killed, resumed = (
        GeneralistTrainer(settings, train=train, validation=validation, device=torch.device("cpu"), seed=0)
        for _ in range(3)
    )
    assert unbroken.fit()[-1]["validation_accuracy"] > np.bincount(validation.labels).max() / 500 + 0.1
    monkeypatch.setattr(killed, "stops_early", lambda rows: True)
    killed.fit(tmp_path / "last")
    resumed.fit(tmp_path / "last")
    np.testing.assert_equal(weights_of(resumed.network), weights_of(unbroken.network))


def test_the_shipped_one_judges_tic_tac_toe(positions, labels):
    predicted = chances(load_generalist(SHIPPED / "generalist.safetensors"), GAME, positions.boards()).argmax(axis=1)
    assert (predicted == labels.minimax).mean() > 0.99


def test_a_game_of_ones_own_at_the_command_line():
    # Whoever takes cell 1 threatens both lines, and wins unless the other side already holds an end.
    result = json.loads(tictac("game", "0 1, 1 2", "--cells", 4, "--json").stdout)
    assert [move["solver"] for move in result["moves"]] == ["draw", "X", "draw", "O"] and result["solver"] == "X"
    assert result["compared"] == result["positions"] >= result["agreed"]
    assert "no game leads here" in tictac("game", "0 1, 1 2", "O..", check=False).stderr
