import shutil

import numpy as np
import pandas as pd
import pytest
import yaml

from stages import evaluate_unseen, files
from tests.support import PARAMS, ROOT
from tictac.game.board import decode, to_text


def mirror_images(board):
    grid = np.array(list(board)).reshape(3, 3)
    return {"".join(np.rot90(side, turns).flat) for side in (grid, grid.T) for turns in range(4)}


def test_no_network_meets_a_mirror_image_of_a_position_that_it_judges(draw, labels, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "params.yaml").write_text(yaml.safe_dump(PARAMS))
    data = draw(max_positions=400)
    data.main.save(files.IMAGES)
    data.fresh.save(files.FRESH_IMAGES)
    labels.save(files.LABELS)
    truth = dict(zip(to_text(decode(labels.positions, 9)), labels.minimax, strict=True))
    board_of = {
        image.tobytes(): board for image, board in zip(data.fresh.images, to_text(data.fresh.boards), strict=True)
    }
    met, judged = {}, []

    class Spy(evaluate_unseen.Trainer):
        def __init__(self, network, recipe, *, train, validation, **others):
            super().__init__(network, recipe, train=train, validation=validation, **others)
            met[network] = {*to_text(train.boards), *to_text(validation.boards)}
            assert train.labels.tolist() == [truth[board] for board in to_text(train.boards)]

    def predict(network, images, real=evaluate_unseen.predict):
        boards = [board_of[image.tobytes()] for image in images]  # only fresh images are in there
        assert not any(mirror_images(board) & met[network] for board in boards)
        judged.extend(boards)
        return real(network, images)

    monkeypatch.setattr(evaluate_unseen, "Trainer", Spy)
    monkeypatch.setattr(evaluate_unseen, "predict", predict)
    evaluate_unseen.main()
    rows = pd.read_csv(files.DATA / "unseen_predictions.csv")
    assert rows["board"].is_unique and len(rows) == 400
    assert sorted(judged) == sorted([*rows["board"]] * 2)  # once by a thinker, once by a plain network


@pytest.mark.parametrize("architecture", ["paper_cnn", "timm/test_resnet", "own/example.py"])
def test_the_folds_take_any_network(draw, labels, tmp_path, monkeypatch, architecture):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "own", "own")
    unseen = PARAMS["unseen"] | {"architecture": architecture}
    (tmp_path / "params.yaml").write_text(yaml.safe_dump(PARAMS | {"unseen": unseen}))
    data = draw(max_positions=40)
    data.main.save(files.IMAGES)
    data.fresh.save(files.FRESH_IMAGES)
    labels.save(files.LABELS)
    evaluate_unseen.main()
    assert pd.read_csv(files.DATA / "unseen_scores.csv").iloc[0][["judge", "positions"]].tolist() == [architecture, 40]
