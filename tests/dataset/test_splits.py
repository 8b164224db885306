import numpy as np
import pytest

from tictac.dataset.splits import TEST, TRAIN, SplitSettings, class_folds, seen_in_training, split_images
from tictac.game.board import encode
from tictac.game.game import CLASSIC
from tictac.game.symmetry import symmetry_classes


def split(examples, by, held_out=None):
    return split_images(
        examples,
        held_out,
        SplitSettings(by=by, validation=0.1, test=0.1, stratify=True, train_positions=None, train_images=None),
        seed=0,
    )


def test_the_papers_split_is_stratified(examples):
    parts = split(examples, "image")
    assert np.bincount(parts).tolist() == [13_147, 1_644, 1_643]
    assert np.bincount(examples.labels[parts == TEST]) == pytest.approx(np.bincount(examples.labels) / 10, abs=1)


@pytest.mark.parametrize(("by", "position", "mirror"), [("image", 0.96, 1), ("position", 0, 1), ("symmetry", 0, 0)])
def test_how_much_of_the_test_is_known_from_training(examples, by, position, mirror):
    parts = split(examples, by)
    assert seen_in_training(encode(examples.boards), parts) == pytest.approx(position, rel=0.02)
    assert seen_in_training(symmetry_classes(CLASSIC, examples.boards), parts) == pytest.approx(mirror, rel=0.02)


def test_held_out_glyphs_are_the_test_part(draw):
    data = draw(held_out_glyphs=2, max_positions=200)
    assert ((split(data.main, "glyph", data.held_out) == TEST) == data.held_out).all() and data.held_out.sum() == 200


def test_no_mirror_image_leaks_between_folds(positions, labels):
    boards = positions.boards()
    folds = class_folds(symmetry_classes(CLASSIC, boards), labels.minimax, 5, 0.1, seed=0)
    assert ((folds == TEST).sum(axis=0) == 1).all() and (folds == TRAIN).mean() > 0.7
    grids = boards.reshape(-1, 3, 3)
    for mirrored in (np.rot90(grids, axes=(1, 2)), grids[:, ::-1]):  # these two generate all eight
        assert (folds[:, positions.ids(mirrored.reshape(-1, 9))] == folds).all()


def test_smaller_training_sets_nest_and_leave_the_other_parts(examples):
    settings = {"by": "image", "validation": 0.1, "test": 0.1, "stratify": False}
    small, large, whole = (
        split_images(examples, np.zeros(0), SplitSettings(**settings, train_positions=None, train_images=size), seed=0)
        for size in (100, 1000, None)
    )
    assert [(parts == 0).sum() for parts in (small, large, whole)] == [100, 1000, 13_147]
    assert (large[small == 0] == 0).all() and (small[whole > 0] == whole[whole > 0]).all()
