import numpy as np
import pytest
import torch

from tictac.photo import cell_lessons, finder_lessons
from tictac.photo.cell_reader import CellReader
from tictac.photo.finder import Finder
from tictac.photo.geometry import MIDDLE_CELL, straighten, to_pixels, upright
from tictac.photo.scenes.dice import Dice
from tictac.photo.scenes.strokes import turning
from tictac.photo.training import Course, School
from tictac.vision.checkpoint import Checkpoint
from tictac.vision.device import Hardware
from tictac.vision.model import weights_of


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


@pytest.mark.parametrize(("kind", "module"), [(Finder, finder_lessons), (CellReader, cell_lessons)])
def test_neither_a_kill_nor_the_number_of_workers_changes_the_weights(kind, module, tmp_path, monkeypatch):
    course = Course(rounds=2, steps=2, scenes=2, learning_rate=0.003, weight_decay=0, validation_steps=1)

    def train(checkpoint, workers):
        torch.manual_seed(0)
        school = School(
            kind(), module.lessons, module.grade, course, Hardware(torch.device("cpu"), torch.float32), 0, workers
        )
        return school.train(tmp_path / checkpoint), weights_of(school.network)

    def save_then_die(state, path, save=Checkpoint.save):
        save(state, path)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoint, "save", save_then_die)
        train("killed", workers=0)
    np.testing.assert_equal(train("killed", workers=0), train("unbroken", workers=1))


@pytest.mark.parametrize("module", [finder_lessons, cell_lessons])
def test_every_lesson_is_finite(module):
    dice = Dice(0)
    assert all(np.isfinite(part).all() for _ in range(150) for lesson in module.lessons(dice) for part in lesson)
