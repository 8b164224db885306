"""A small file of every kind that commit 6ee9767 writes, against what that commit's code made of each."""

import json
import lzma
import math

import numpy as np
import pytest
import torch

from tests.support import ROOT
from tictac import api
from tictac.core.study import Study
from tictac.core.tensor_file import read_arrays
from tictac.dataset.labels import Labels
from tictac.game.board import to_text
from tictac.game.examples import Examples
from tictac.game.positions import Positions
from tictac.photo.calibration import Calibration, Evidence
from tictac.photo.cell_reader import load_cell_reader
from tictac.photo.finder import load_finder
from tictac.training.checkpoint import Checkpoint

FOLDER = ROOT / "tests/release_2"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


def stored(name):
    return FOLDER / f"{name}.safetensors"


@pytest.fixture
def unpacked(tmp_path):
    """The networks' weights repeat one short pattern, so that they pack into a few kilobytes."""

    def unpack(name):
        (path := tmp_path / stored(name).name).write_bytes(lzma.decompress((FOLDER / f"{path.name}.xz").read_bytes()))
        return path

    return unpack


def test_the_data():
    assert len(Positions.load(stored("positions")).boards()) == EXPECTED["positions"]
    assert np.bincount(Labels.load(stored("labels")).minimax).tolist() == EXPECTED["labels"]
    assert to_text(Examples.load(stored("images")).boards).tolist() == EXPECTED["boards"]
    np.testing.assert_equal(*(read_arrays(stored(kind), kind)[0]["x"] for kind in ("drawing", "glyphs")))


@pytest.mark.parametrize("name", EXPECTED["networks"])
def test_the_networks(name, unpacked):
    chances = api.load_network(unpacked(name), project=ROOT)(Examples.load(stored("images")).images)
    np.testing.assert_allclose(chances, EXPECTED["networks"][name], atol=1e-4)


@pytest.mark.parametrize("name", EXPECTED["players"])
def test_the_players(name):
    moves = api.load_player(stored(name), shape="2x3x3").explain("X..O..").moves
    assert [move.value for move in moves] == pytest.approx(EXPECTED["players"][name])


@torch.no_grad()
def test_the_photo_reader(unpacked):
    def waves(*size):
        return torch.arange(math.prod(size)).float().reshape(size).sin()

    logits, _ = load_finder(unpacked("finder"))(waves(1, 16, 16, 3))
    assert logits.flatten().tolist() == pytest.approx(EXPECTED["finder"], abs=1e-3)
    found = load_cell_reader(unpacked("cell_reader"))(waves(1, 144, 144, 3), waves(1, 3, 3, 24, 24, 3))
    assert found.contents[0, 0].tolist() == pytest.approx(EXPECTED["cell_reader"], abs=1e-3)
    confidence = Calibration.load(stored("calibration")).confidence(Evidence(0.9, 0.9, 0.9), found=True)
    assert confidence == pytest.approx(EXPECTED["confidence"])


def test_a_checkpoint_and_a_table_of_runs():
    checkpoint = Checkpoint.load(stored("checkpoint"))
    assert checkpoint.history == [{"epoch": 1, "phase": "all", "validation_loss": 0.5}]
    assert checkpoint.weights["w"].tolist() == [1, 1]
    runs, curves = Study.load(FOLDER / "study.csv")
    assert runs["qlearn.second.beatable"].tolist() == [False, True] and len(curves) == 4
