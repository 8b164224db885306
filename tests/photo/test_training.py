import re

import numpy as np
import pytest
import torch

from tests.support import killed_after
from tictac.photo import cell_examples, finder_examples
from tictac.photo.cell_reader import CellReader
from tictac.photo.finder import Finder
from tictac.photo.geometry import MIDDLE_CELL, straighten, to_pixels, upright
from tictac.photo.scenes import scene
from tictac.photo.scenes.randomness import SceneRandom
from tictac.photo.scenes.strokes import turning
from tictac.photo.training import PhotoSettings, train_on_scenes
from tictac.training.device import Hardware
from tictac.training.optimisers import Muon
from tictac.training.run import Tracking
from tictac.training.weights import weights_of


@pytest.mark.parametrize("degrees", [-40, 0, 40])
def test_upright_starts_from_the_top_left(degrees):
    crossings = 100 + 30 * MIDDLE_CELL @ turning(np.radians(degrees))
    assert all(np.array_equal(upright(np.roll(crossings, shift, 0)), crossings) for shift in range(4))


def test_straightening_puts_a_cell_where_it_belongs_and_keeps_thin_strokes():
    image, crossings = np.zeros((1000, 1000, 3), np.uint8), 500 + 200 * MIDDLE_CELL @ turning(0.3)
    x, y = to_pixels(crossings, np.array([1.0, -1.0])).round().astype(int)
    image[y - 1 : y + 2, x - 1 : x + 2] = 255
    assert np.argwhere(straighten(image, crossings, 144, 32)[..., 0]).mean(axis=0) == pytest.approx(
        [39.5, 103.5], abs=1
    )


@pytest.mark.parametrize(("kind", "module"), [(Finder, finder_examples), (CellReader, cell_examples)])
def test_neither_a_kill_nor_the_number_of_workers_changes_the_weights(kind, module, tmp_path):
    settings = PhotoSettings(epochs=2, steps=2, scenes=2, learning_rate=0.003, weight_decay=0, validation_steps=1)

    def train(tracking, workers):
        torch.manual_seed(0)
        network, options = kind(), {"hardware": Hardware(torch.device("cpu"), torch.float32), "seed": 0}
        history = train_on_scenes(
            network, module.examples, module.loss_and_accuracy, settings, workers=workers, tracking=tracking, **options
        )
        return history, weights_of(network)

    with pytest.raises(KeyboardInterrupt):
        train(killed_after(1, tmp_path / "last"), workers=0)
    np.testing.assert_equal(train(Tracking(tmp_path / "last"), workers=0), train(Tracking(), workers=1))


@pytest.mark.parametrize("module", [finder_examples, cell_examples])
def test_every_example_is_finite(module):
    rng = SceneRandom(0)
    assert all(np.isfinite(part).all() for _ in range(150) for each in module.examples(rng) for part in each)


@pytest.mark.parametrize("kind", [*scene.BOARDS, *scene.LOOKALIKES])
def test_every_kind_of_scene_is_labelled_and_follows_its_seed(kind, monkeypatch):
    is_board = kind in scene.BOARDS
    monkeypatch.setattr(scene, "BOARDS", {kind: (scene.BOARDS | scene.LOOKALIKES)[kind]})
    for seed in range(4):
        one, again = (scene.make_scene(SceneRandom(seed), 0.7, with_board=True) for _ in range(2))
        assert np.array_equal(one.image, again.image)
        assert re.fullmatch(r"[.OX]{9}", one.board) if is_board else one.board is None


def test_the_finder_must_find_every_board_of_a_scene():
    truth = torch.tensor(np.stack([35.5 + 10 * MIDDLE_CELL, 91.5 + 10 * MIDDLE_CELL]), dtype=torch.float32)
    crossings = truth[(torch.arange(16) > 7).long()].expand(1, 16, 16, 4, 2)  # each half points at its own

    def loss(*places):
        logits = torch.full((1, 16, 16), -9.0)
        logits[0, places, places] = 9
        sizes, present = torch.full((1, 2), 10.0), torch.ones(1, 2)
        return finder_examples.loss_and_accuracy(
            lambda _: (logits, crossings), torch.zeros(1), truth[None], sizes, present
        )[0]

    assert loss(4, 11) < 1 and min(loss(4), loss(11), loss(4, 8, 11)) > 8


def test_muon_steps_as_far_along_a_weak_direction_as_along_a_strong_one():
    weight = torch.nn.Parameter(torch.zeros(16, 4, 3, 3))
    weight.grad = (torch.eye(16, 36) * torch.linspace(0.05, 1, 16)[:, None]).reshape(weight.shape)
    Muon([weight], rate_factors={weight: 1}, momentum=0.95, lr=1, weight_decay=0).step()
    steps = -weight.detach().flatten(1).diagonal()
    assert 0 < steps.max() < 2 * steps.min()
