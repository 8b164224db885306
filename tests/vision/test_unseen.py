import shutil

import numpy as np
import pandas as pd
import pytest
import torch
import yaml

from stages import evaluate_unseen, files
from tests.support import PARAMS, ROOT
from tictac.game.board import decode, to_text
from tictac.game.examples import Examples
from tictac.game.game import Game
from tictac.vision.config import ModelConfig
from tictac.vision.networks.parts import Outputs, to_ink
from tictac.vision.networks.plain import PlainJudge, as_read_by


@pytest.fixture(autouse=True)
def as_the_stage(monkeypatch):
    """Checkpoints go by the running script's fingerprint, and pytest itself may lie outside the project."""
    monkeypatch.setattr("sys.argv", [evaluate_unseen.__file__])


def mirror_images(board):
    grid = np.array(list(board)).reshape(3, 3)
    return {"".join(np.rot90(side, turns).flat) for side in (grid, grid.T) for turns in range(4)}


@pytest.mark.parametrize("shared", [False, True])
def test_no_network_meets_a_mirror_image_of_a_position_that_it_judges(draw, labels, tmp_path, monkeypatch, shared):
    monkeypatch.chdir(tmp_path)
    unseen = PARAMS["unseen"] | {"share_reader": shared}
    (tmp_path / "params.yaml").write_text(yaml.safe_dump(PARAMS | {"unseen": unseen}))
    data = draw(max_positions=400)
    data.main.save(files.IMAGES)
    data.fresh.save(files.FRESH_IMAGES)
    labels.save(files.LABELS)
    truth = dict(zip(to_text(decode(labels.positions, 9)), labels.minimax, strict=True))
    board_of = {
        image.tobytes(): board for image, board in zip(data.fresh.images, to_text(data.fresh.boards), strict=True)
    }
    met, judged, readings = {}, [], []

    class Spy(evaluate_unseen.Trainer):
        def __init__(self, network, recipe, *, train, validation, **others):
            super().__init__(network, recipe, train=train, validation=validation, **others)
            met[network] = {*to_text(train.boards), *to_text(validation.boards)}
            assert train.labels.tolist() == [truth[board] for board in to_text(train.boards)]

    def read(network, examples):
        readings.append((as_read_by(network, examples), examples.images, network))
        return readings[-1][0]

    def predict(network, images, real=evaluate_unseen.predict):
        pictures, reader = next((rest for each, *rest in readings if each.images is images), (images, network))
        boards = [board_of[image.tobytes()] for image in pictures]  # only fresh images are in there
        assert not any(mirror_images(board) & (met[network] | met[reader]) for board in boards)
        judged.extend(boards)
        return real(network, images)

    monkeypatch.setattr(evaluate_unseen, "Trainer", Spy)
    monkeypatch.setattr(evaluate_unseen, "predict", predict)
    monkeypatch.setattr(evaluate_unseen, "as_read_by", read)
    evaluate_unseen.main()
    assert bool(readings) == shared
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


def test_the_plain_judge_gets_the_cells_as_they_were_read_and_not_the_true_ones():
    game, read = Game.on_grid(3, 4, 3), torch.randint(3, (5, 12), generator=torch.Generator().manual_seed(0))

    class Reader(torch.nn.Linear):
        def forward(self, ink):
            return Outputs(torch.zeros(5, 3), torch.eye(3)[read])

    empty = Examples(game, np.zeros((5, 28, 38), np.uint8), np.zeros((5, 12), np.uint8), np.zeros(5, int))
    pictures = as_read_by(Reader(1, 1), empty).images
    judge = PlainJudge(ModelConfig(architecture="plain_judge", board=game, reads_cells=False, options={"width": 8}))
    assert pictures.shape == (5, 3, 4)
    assert torch.equal(judge(to_ink(torch.as_tensor(pictures))).verdict, judge.judge(torch.eye(3)[read]))
